import math
import random

import jiwer
import pytest

import badline


def random_text(rng, most_words, letters="abcő"):
    words = (
        "".join(rng.choices(letters, k=rng.randint(1, 2)))
        for _ in range(rng.randint(1, most_words))
    )
    return " ".join(words)


def test_totals_equal_jiwers_on_random_text():
    rng = random.Random(1)
    said, heard = ([random_text(rng, 2000 if i < 2 else 40) for i in range(500)] for _ in "rh")
    scores = badline.score(said, heard)
    words, characters = jiwer.process_words(said, heard), jiwer.process_characters(said, heard)
    assert scores.word_errors == words.substitutions + words.deletions + words.insertions
    assert scores.wer == pytest.approx(words.wer, abs=1e-12)
    assert scores.cer == pytest.approx(characters.cer, abs=1e-12)


def test_cp_wer_is_mimo_wer_with_a_speaker_for_each_unit_and_one_stream():
    from meeteval.wer import mimo_word_error_rate

    rng = random.Random(2)
    for _ in range(60):
        units = [random_text(rng, 5, "ab") for _ in range(rng.randint(2, 8))]
        heard = random_text(rng, 25, "ab")
        expected = mimo_word_error_rate([[unit] for unit in units], [heard])
        assert badline.score(" <sc> ".join(units), heard).cp_word_errors == expected.errors


def test_takes_strings_lists_and_dicts():
    assert badline.score("Jó NAPOT!", "jo napot", language="hu").wer == 0.5
    assert badline.score(["A b"], ["a b"], normalize=False).word_substitutions == 1
    assert badline.score({"x": "a", "y": "b"}, {"y": "b", "x": "a"}).wer == 0
    assert math.isnan(badline.score([""], ["a"]).wer)
    assert badline.score("Yes, sir.", "yes sir.").punctuation["any"].recall == 0.5
    assert badline.align("a colour", "color", replacements={"colour": "color"}) == [
        ("deletion", "a", ""),
        ("match", "color", "color"),
    ]


@pytest.mark.parametrize(
    ("references", "hypotheses", "message"),
    [
        (["a", "b"], ["a"], "2 references and 1 hypotheses"),
        (["a", "b"], ["a", None], "hypothesis 1 is None"),
        ({"x": "a"}, {"y": "a"}, "'x' is missing from the hypotheses"),
    ],
)
def test_names_what_cannot_be_paired(references, hypotheses, message):
    with pytest.raises(badline.UsageError, match=message):
        badline.score(references, hypotheses)


def test_scores_files_as_the_command_does(real_data):
    files = (real_data / "scoring" / f"test-clean.{kind}.tsv" for kind in ("ref", "rnnt.hyp"))
    result = badline.score_files(*files)
    assert (result["word_errors"], result["words"]) == (1921, 52576)


def test_counts_keywords_and_forgives_compounds():
    scores = badline.score("Anna's note book", "anna notebook", keywords=["Anna's", "note book"])
    assert (scores.keyword_recall, scores.keywords["anna's"].reference) == (0, 1)
    assert badline.score("note book", "notebook", merge_compounds=True).wer == 0

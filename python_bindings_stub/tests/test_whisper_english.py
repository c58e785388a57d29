import random

from transformers.models.whisper.english_normalizer import (
    EnglishNumberNormalizer,
    EnglishTextNormalizer,
)

import badline

NUMBER_WORDS = "|".join(sorted(EnglishNumberNormalizer().words))
SMALL = "one|two|three|five|nine|ten|eleven|nineteen|twenty|forty|ninety|oh|zero"
LINKS = "hundred|thousand|million|and|point|and a half|dollars|cents|per cent|double"
PROSE = (
    "the|Mr.|Dr.'s|St.|won't|he's been|I'd|she 's|y'all|gonna|isn't|um,|uh-huh|Hmm.|[noise]|(so)|"
    "<unk>|()|café|Æsop|Straße|naïve|don’t|U.S.A.|well...|mp3|A1|colour|ninth|50/50|½|—|%|$|a.m."
)


def written(rng):
    n = rng.choice([0, 1, rng.randrange(100), rng.randrange(3000), rng.randrange(10**9)])
    day, month, cents = rng.randint(1, 31), rng.randint(1, 12), rng.randrange(100)
    sign = rng.choice("$£€")
    amounts = [f"{n}", f"{n:,}", f"{n}.{cents}", f"-{n}", f"{n}%", f"{n}s", f"0{n}", f"{n} million"]
    money = [f"{sign}{n:,}", f"{sign}{n}.{cents:02}", f"{sign}{n}.5 billion", f"{cents}¢"]
    dates = [f"May {day}th, {1900 + cents}", f"{day}/{month}/20{cents:02}", f"{month}:{day:02}pm"]
    return rng.choice(amounts + money + dates)


def sentence(rng):
    parts = []
    for _ in range(rng.randint(1, 10)):
        words = rng.choice([NUMBER_WORDS, SMALL, SMALL, LINKS, PROSE, None])
        parts.append(rng.choice(words.split("|")) if words else written(rng))
        parts.append(rng.choices([" ", ", ", ". ", "-"], [12, 1, 1, 1])[0])
    return "".join(parts[: rng.choice([-1, None])])


def test_equals_transformers_on_numbers_money_dates_and_prose():
    spellings = {"colour": "color", "mhm": "hmm"}
    theirs = EnglishTextNormalizer(spellings)
    rng = random.Random(3)
    differing = {}
    for text in (sentence(rng) for _ in range(4000)):
        ours = badline.normalize_text(text, whisper_english=True, replacements=spellings)
        if ours != theirs(text).strip():
            differing[text] = (ours, theirs(text))
    assert differing == {}

"""Error rates of transcripts, by the same code as `badline score`."""

from __future__ import annotations

import math
import os
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, fields
from typing import TYPE_CHECKING, Any, Literal, NamedTuple, TypeAlias, TypedDict, TypeVar

from badline._checks import AnyPath, whole_number
from badline._core import scoring as _native
from badline.errors import UsageError

if TYPE_CHECKING:
    from typing_extensions import Unpack

Texts: TypeAlias = str | Iterable[str] | Mapping[str, str]
_Record = TypeVar("_Record", bound="Scores | MarkScores")


class TextRules(TypedDict, total=False):
    """The keywords that decide what counts as an error. They apply to both sides alike."""

    language: str | None
    normalize: bool
    replacements: Mapping[str, str] | AnyPath | None
    drop_hesitations: bool
    spell_numbers: bool
    whisper_english: bool
    merge_compounds: bool
    keywords: Iterable[str] | AnyPath | None


@dataclass(frozen=True)
class MarkScores:
    """How well a punctuation mark, or a keyword, is placed."""

    precision: float
    recall: float
    f1: float
    reference: int
    hypothesis: int
    correct: int


@dataclass(frozen=True, repr=False)
class Scores:
    """Counts, and rates as fractions. A rate with nothing to count is NaN."""

    wer: float
    cer: float
    segments: int
    words: int
    word_errors: int
    word_substitutions: int
    word_deletions: int
    word_insertions: int
    characters: int
    char_errors: int
    char_substitutions: int
    char_deletions: int
    char_insertions: int
    cp_wer: float
    cp_cer: float
    cp_word_errors: int
    cp_char_errors: int
    cp_words_unproved: int
    cp_chars_unproved: int
    speaker_changes: int
    sc_accuracy: float
    digit_sequences: int
    digit_sequence_errors: int
    digit_sequence_error_rate: float
    punctuation: dict[str, MarkScores]
    keyword_recall: float
    keywords: dict[str, MarkScores]

    def __repr__(self) -> str:
        rates = f"wer={self.wer:.4f}, cer={self.cer:.4f}, words={self.words}"
        return f"{type(self).__name__}({rates}, ...)"


class AlignedPair(NamedTuple):
    edit: Literal["match", "substitution", "deletion", "insertion"]
    reference: str
    hypothesis: str


def record_from(kind: type[_Record], data: Mapping[str, Any]) -> _Record:
    """One of the dataclasses of scores, from the JSON form, in which NaN is null."""
    values = {field.name: data.get(field.name) for field in fields(kind)}
    for name, value in values.items():
        if name.endswith("interval"):
            values[name] = tuple(value or (math.nan, math.nan))
        elif name in ("punctuation", "keywords"):
            counted = (value or {}).items()
            values[name] = {mark: record_from(MarkScores, each) for mark, each in counted}
        elif value is None:
            values[name] = math.nan
    record: Any = kind
    made: _Record = record(**values)
    return made


def native_normalizer(
    *,
    language: str | None = None,
    normalize: bool = True,
    replacements: Mapping[str, str] | AnyPath | None = None,
    drop_hesitations: bool = False,
    spell_numbers: bool = False,
    whisper_english: bool = False,
    merge_compounds: bool = False,
    keywords: Iterable[str] | AnyPath | None = None,
) -> _native.Normalizer:
    if replacements is None or isinstance(replacements, Mapping):
        pairs = list((replacements or {}).items())
    else:
        pairs = _native.read_replacements(replacements)
    if isinstance(keywords, str | os.PathLike):
        keywords = _native.read_keywords(keywords)
    return _native.Normalizer(
        language or "",
        bool(normalize),
        pairs,
        bool(drop_hesitations),
        bool(spell_numbers),
        bool(whisper_english),
        bool(merge_compounds),
        list(keywords or ()),
    )


def field_names(by: str | Iterable[str]) -> list[str]:
    return [name.strip() for name in by.split(",")] if isinstance(by, str) else list(by)


def _paired(references: Texts, hypotheses: Texts) -> tuple[list[str], list[str]]:
    if isinstance(references, Mapping) and isinstance(hypotheses, Mapping):
        for key in (*references, *hypotheses):
            if key not in references or key not in hypotheses:
                side = "hypotheses" if key in references else "references"
                raise UsageError(f"the id {key!r} is missing from the {side}")
        return list(references.values()), [hypotheses[key] for key in references]
    if isinstance(references, Mapping) or isinstance(hypotheses, Mapping):
        raise UsageError("pass both references and hypotheses as dicts by id, or neither")
    said, heard = (
        [side] if isinstance(side, str) else list(side) for side in (references, hypotheses)
    )
    return said, heard


def score(
    references: Texts, hypotheses: Texts, *, threads: int = 0, **rules: Unpack[TextRules]
) -> Scores:
    """Scores two strings, two lists in the same order, or two dicts joined by id."""
    said, heard = _paired(references, hypotheses)
    normalizer = native_normalizer(**rules)
    try:
        data = _native.score(said, heard, normalizer, whole_number("threads", threads))
    except TypeError:
        for side, texts in (("reference", said), ("hypothesis", heard)):
            for index, text in enumerate(texts):
                if not isinstance(text, str) or text.encode(errors="ignore").decode() != text:
                    raise UsageError(f"{side} {index} is {text!r:.80}, which is not text") from None
        raise
    return record_from(Scores, data)


def score_files(
    references: AnyPath,
    hypotheses: AnyPath,
    *,
    by: str | Iterable[str] = (),
    condition: str = "",
    format: str = "",
    resamples: int = 1000,
    threads: int = 0,
    **rules: Unpack[TextRules],
) -> dict[str, Any]:
    """What `badline score --json` prints: two files joined by id, with intervals and breakdowns."""
    return _native.score_files(
        references,
        hypotheses,
        native_normalizer(**rules),
        field_names(by),
        condition,
        whole_number("resamples", resamples),
        whole_number("threads", threads),
        format,
    )


def align(
    reference: str, hypothesis: str, *, characters: bool = False, **rules: Unpack[TextRules]
) -> list[AlignedPair]:
    """The alignment of words, or of characters, that `score` counts on."""
    columns = _native.align(reference, hypothesis, native_normalizer(**rules), characters)
    return [AlignedPair(*column) for column in columns]


def normalize_text(text: str, **rules: Unpack[TextRules]) -> str:
    """The text as it is scored."""
    return native_normalizer(**rules)(text)

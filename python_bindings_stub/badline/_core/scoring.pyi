from typing import Any, Literal

from badline._checks import AnyPath

class Normalizer:
    def __init__(
        self,
        language: str,
        normalize: bool,
        replacements: list[tuple[str, str]],
        drop_hesitations: bool,
        spell_numbers: bool,
        whisper_english: bool,
        merge_compounds: bool,
        keywords: list[str],
        /,
    ) -> None: ...
    def __call__(self, text: str, /) -> str: ...

def read_replacements(path: AnyPath, /) -> list[tuple[str, str]]: ...
def read_keywords(path: AnyPath, /) -> list[str]: ...
def score(
    references: list[str], hypotheses: list[str], normalizer: Normalizer, threads: int, /
) -> dict[str, Any]: ...
def align(
    reference: str, hypothesis: str, normalizer: Normalizer, characters: bool, /
) -> list[tuple[Literal["match", "substitution", "deletion", "insertion"], str, str]]: ...
def score_files(
    references: AnyPath,
    hypotheses: AnyPath,
    normalizer: Normalizer,
    by: list[str],
    condition: str,
    resamples: int,
    threads: int,
    format: str,
    /,
) -> dict[str, Any]: ...

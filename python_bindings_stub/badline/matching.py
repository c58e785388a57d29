"""Measuring real calls, and fitting a recipe that makes clean speech sound like them."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

from badline._checks import AnyPath
from badline._core import matching as _native
from badline.bank import BankSource, as_bank, native_bank
from badline.errors import UsageError
from badline.manifest import ClipFailure, ClipSource, as_clips
from badline.page import Page


@dataclass(frozen=True)
class Profile:
    """What corpora sound like. Printed, it gives the tables; a notebook shows the page."""

    inputs: list[dict[str, Any]]
    """For each corpus, what `badline profile --json` gives."""
    text: str = field(repr=False)
    page: Page = field(repr=False)
    failures: list[ClipFailure]

    @property
    def marks(self) -> dict[str, dict[str, Any]]:
        """The first corpus's, such as `marks["snr_db"]["median"]`."""
        marks: dict[str, dict[str, Any]] = self.inputs[0]["marks"]
        return marks

    @property
    def distances(self) -> list[float | None]:
        """Of each later corpus from the first. None if either has no speech."""
        return [each["distance"] for each in self.inputs[1:]]

    def __str__(self) -> str:
        return self.text

    def _repr_html_(self) -> str:
        return self.page._repr_html_()


class FittedRecipe(dict[str, Any]):
    """A recipe as data, which `Graph` takes."""

    yaml: str
    """The same with its comments."""
    report: dict[str, Any]
    """What `badline fit --json` gives. Its `check` has the distances from held-out calls."""
    failures: list[ClipFailure]


def profile(
    corpus: ClipSource, *others: ClipSource, labels: Sequence[str] = (), threads: int = 0
) -> Profile:
    """Measures corpora with no transcripts, and how far the others are from the first."""
    labels = [labels] if isinstance(labels, str) else list(map(str, labels))
    if labels and len(labels) != 1 + len(others):
        raise UsageError(f"there are {len(labels)} labels for {1 + len(others)} corpora")
    corpora = [as_clips(each, threads=threads) for each in (corpus, *others)]
    inputs, text, page, failures = _native.profile(
        [clips._native for clips in corpora], labels, {"threads": threads}
    )
    return Profile(inputs, text, Page(page), [ClipFailure(*each) for each in failures])


def fit(
    calls: ClipSource,
    *,
    speech: ClipSource,
    output: AnyPath | None = None,
    overwrite: bool = False,
    noise: BankSource = None,
    harvest_noise: AnyPath | None = None,
    sample_rate: int = 16000,
    draws: int = 40,
    threads: int = 0,
) -> FittedRecipe:
    """A recipe through which `speech` sounds like `calls`. It is also written to `output`.

    A file that is there may hold your edits, so replacing it takes `overwrite`.
    With `noise`, or pauses that were written to the folder `harvest_noise`, the recipe needs
    that bank.
    """
    real, clean = (as_clips(each, threads=threads) for each in (calls, speech))
    bank = as_bank(noise, threads)
    definition, yaml, report, failures = _native.fit(
        real._native, clean._native, native_bank(bank), locals()
    )
    recipe = FittedRecipe(definition)
    recipe.yaml, recipe.report = yaml, report
    recipe.failures = [ClipFailure(*each) for each in failures]
    return recipe

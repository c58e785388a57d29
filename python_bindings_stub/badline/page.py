"""A page on which to see and hear what a graph does."""

import html
from collections.abc import Mapping
from typing import Any

from numpy.typing import ArrayLike

from badline._arrays import as_samples
from badline._checks import clip_id, whole_number
from badline._core import preview as _native
from badline.graph import Graph


class Page(str):
    """The text of an HTML page, which a notebook shows."""

    def _repr_html_(self) -> str:
        # A frame keeps the page's styles from the notebook's.
        style = "width: 100%; height: 40rem; border: 0"
        return f'<iframe style="{style}" srcdoc="{html.escape(self)}"></iframe>'


def preview(
    graph: Graph,
    audio: ArrayLike,
    sample_rate: int,
    *,
    id: str | int = "clip",
    epoch: int = 0,
    draws: int = 4,
    row: Mapping[str, Any] | None = None,
) -> Page:
    """What the clip gets in `draws` epochs, each with its trace, spectrogram and audio.

    `row` has the clip's fields, for a recipe with a `when`.
    """
    return Page(
        _native.preview(
            graph._for_arrays,
            as_samples(audio),
            whole_number("sample_rate", sample_rate),
            clip_id(id),
            whole_number("epoch", epoch, 64),
            whole_number("draws", draws),
            None if row is None else graph._fields_in(row),
        )
    )

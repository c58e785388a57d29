"""Writes a degraded copy of a corpus."""

import warnings
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeAlias

from badline._checks import AnyPath
from badline._core import writing as _native
from badline.audio import Format
from badline.corpus import ManifestFormat
from badline.graph import Graph
from badline.manifest import ClipFailure, ClipSource, as_clips

Written: TypeAlias = tuple[str, str, float]
"""A clip's line of the manifest, or else why it failed; and its duration."""


@dataclass(frozen=True)
class AugmentSummary:
    clips: int
    """That were written."""
    duration_s: float
    failures: list[ClipFailure]
    manifest: Path
    shards_merged: int
    """How many of the job's shards that manifest holds so far."""


def reported_failures(
    failures: Iterable[tuple[str, str, str]], stacklevel: int
) -> list[ClipFailure]:
    failed = [ClipFailure(*failure) for failure in failures]
    if failed:
        warnings.warn(
            f"{len(failed)} clips failed, and are left out; see .failures. The first is "
            f"'{failed[0].id}': {failed[0].cause}",
            stacklevel=stacklevel,
        )
    return failed


class Job:
    """What is to be written. It pickles, so other machines can do parts of it."""

    def __init__(self, graph: Graph, clips: ClipSource, folder: AnyPath, **options: Any) -> None:
        self.graph = graph
        self.clips = as_clips(clips, folder, options["threads"])
        self.folder = Path(folder)
        self.options = options | {"input": self.clips.source}

    def run(
        self,
        progress: Callable[[int, int], object] | None = None,
        write: Callable[[int, int], Iterable[Written]] | None = None,
    ) -> AugmentSummary:
        """Claims the folder, has the audio written (by `write`, if given), and lists it."""
        count, duration_s, failures, manifest, shards = _native.augment(
            self.graph._native, self.clips._native, self.folder, self.options, progress, write
        )
        failed = reported_failures(failures, stacklevel=4)
        return AugmentSummary(count, duration_s, failed, manifest, shards)

    def write(self, first: int, count: int) -> list[Written]:
        return _native.write_clips(
            self.graph._native, self.clips._native, first, count, self.folder, self.options
        )


def augment(
    graph: Graph,
    clips: ClipSource,
    folder: AnyPath,
    *,
    epoch: int = 0,
    threads: int = 0,
    shard: str = "0/1",
    format: Format = "wav",
    copies: int = 1,
    manifest_format: ManifestFormat = "nemo",
    clean: bool = False,
    overwrite: bool = False,
    progress: Callable[[int, int], object] | None = None,
) -> AugmentSummary:
    """Does what `badline augment` does: writes `folder`/audio and `folder`/manifest.jsonl.

    A bad clip is left out, with a warning, and the others finish. `progress` is called with the
    number of clips done and their total. `clean` also writes `folder`/clean: each clean clip, moved
    in time as the degraded one was, which its row names in `clean_filepath`.
    """
    return Job(**locals()).run(progress)

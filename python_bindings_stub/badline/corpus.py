"""Tools that build test sets. Each does what the command of its name does, and returns its report.

A corpus is a path, an iterable of rows, or a `Clips` where it needs options for reading.
"""

from __future__ import annotations

import os
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal, TypeAlias

from badline._checks import AnyPath
from badline._core import corpus as _native
from badline.manifest import ClipSource, as_clips
from badline.recognizers import RecognizerSettings, RecognizerSource, native_recognizer
from badline.scoring import TextRules, field_names, native_normalizer

if TYPE_CHECKING:
    from typing_extensions import Unpack

ManifestFormat: TypeAlias = Literal["nemo", "kaldi", "lhotse"]
Dialogues: TypeAlias = Literal["strict", "primary"]
ToolReport: TypeAlias = dict[str, Any]


class FilterSettings(TextRules, RecognizerSettings, total=False):
    """The keywords that `filter_clips` shares with `evaluate`."""


def _run(tool: Callable[..., ToolReport], corpus: ClipSource, **given: Any) -> ToolReport:
    output = given.get("output") or given.get("folder")
    clips = as_clips(corpus, output, given["threads"])
    # A manifest that is written must outlast the process, and so must its audio.
    if output:
        clips = clips._lasting(Path(output).absolute().parent)
    return tool(clips._native, clips is not corpus, given | {"input": clips.source})


def write_manifest(
    corpus: ClipSource,
    output: AnyPath,
    *,
    manifest_format: ManifestFormat = "nemo",
    threads: int = 0,
) -> ToolReport:
    """Lists a corpus in a .jsonl or .jsonl.gz file, or for Kaldi a folder: `badline convert`."""
    return _run(_native.convert, **locals())


def split_clips(
    corpus: ClipSource,
    folder: AnyPath,
    *,
    by: str = "speaker",
    dev_hours: float | None = None,
    test_hours: float | None = None,
    train_hours: float | None = None,
    dialogues: Dialogues = "strict",
    share_recordings: bool = False,
    seed: int = 0,
    manifest_format: ManifestFormat = "nemo",
    threads: int = 0,
) -> ToolReport:
    """Writes train, dev and test into `folder`, with no value of the field `by` on two sides.

    Dev and test are each a tenth of the corpus by default, and train is the rest.
    """
    return _run(_native.split, **locals())


def check_splits(
    *splits: ClipSource,
    by: str = "speaker",
    dialogues: Dialogues = "strict",
    open_audio: bool = True,
    threads: int = 0,
) -> ToolReport:
    """Audits splits, or a folder that `split_clips` wrote. See the report's `clean`."""
    parts = [
        as_clips(part, threads=threads)
        for split in splits
        for part in (
            _native.split_parts(split) if isinstance(split, str | os.PathLike) else [split]
        )
    ]
    return _native.check([str(p.source) for p in parts], [p._native for p in parts], locals())


def sample_clips(
    corpus: ClipSource,
    output: AnyPath,
    *,
    by: str | Iterable[str] = (),
    clips: int | None = None,
    hours: float | None = None,
    proportional: bool = False,
    source: str = "source",
    max_clips_per_source: int | None = None,
    max_hours_per_source: float | None = None,
    seed: int = 0,
    manifest_format: ManifestFormat = "nemo",
    threads: int = 0,
) -> ToolReport:
    """Writes a sample of `clips` or `hours`, shared among the combinations of the fields `by`.

    The report's `strata` say which ran `short`. The caps apply to the field named by `source`.
    """
    by = field_names(by)
    return _run(_native.sample, **locals())


def segment_clips(
    corpus: ClipSource,
    output: AnyPath,
    *,
    max_duration_s: float = 30,
    max_pause_s: float = 5,
    manifest_format: ManifestFormat = "nemo",
    threads: int = 0,
) -> ToolReport:
    """Merges timed turns into segments with `<sc>` transcripts; cuts untimed audio at pauses."""
    return _run(_native.segment, **locals())


def filter_clips(
    corpus: ClipSource,
    output: AnyPath,
    recognizer: RecognizerSource,
    *,
    max_cer: float = 0.4,
    max_median_cer: float = 0.35,
    by: str | None = None,
    dropped: AnyPath | None = None,
    manifest_format: ManifestFormat = "nemo",
    threads: int = 0,
    **settings: Unpack[FilterSettings],
) -> ToolReport:
    """Writes the clips whose text agrees with the recognizer, and beside them the rest, with why.

    A group (of the field `by`; by default a speaker) goes whole if its median CER is too high.
    """
    keywords = locals() | {"dropped": dropped or ""}
    rules: dict[str, Any] = dict(settings)
    own = {name: rules.pop(name) for name in rules.keys() & RecognizerSettings.__optional_keys__}
    keywords["normalizer"] = native_normalizer(**rules)
    keywords["recognizer"] = native_recognizer(recognizer, rules.get("language"), **own)
    return _run(_native.filter, **keywords)


def corpus_stats(
    corpus: ClipSource, *, by: str | Iterable[str] = (), open_audio: bool = True, threads: int = 0
) -> ToolReport:
    """Hours, speakers, words, overlap and speaker changes, and the audio that is `unreadable`."""
    by = field_names(by)
    return _run(_native.stats, **locals())

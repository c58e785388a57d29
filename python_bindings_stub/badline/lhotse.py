"""A cut transform for Lhotse's datasets."""

import io
import re
from collections.abc import Callable, Iterable, Iterator
from typing import Any

import soundfile
from lhotse import AudioSource, CutSet, MonoCut, Recording
from lhotse.array import TemporalArray
from lhotse.cut import Cut, MixedCut, PaddingCut
from lhotse.utils import fastcopy

from badline._adapter import Adapter, Source
from badline._arrays import Samples, mixed
from badline._core.manifest import moved_times
from badline._settings import FixedSettings
from badline.errors import AudioError, UsageError
from badline.graph import Graph, Output

__all__ = ["Dataset", "Transform", "cut_id"]

_RANDOM_ID = re.compile(r"[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}")


def _parts(cut: Cut, offset_s: float = 0) -> Iterator[tuple[Cut, float]]:
    """The plain cuts that a cut is made of, and where each starts in it."""
    if isinstance(cut, MixedCut):
        for track in cut.tracks:
            yield from _parts(track.cut, offset_s + track.offset)
    elif not isinstance(cut, PaddingCut):
        yield cut, offset_s


def cut_id(cut: Cut) -> str:
    """The cut's id; or, where Lhotse made up a random one, a name from what the cut holds."""
    if not _RANDOM_ID.fullmatch(cut.id) or isinstance(cut, PaddingCut):
        return str(cut.id)
    if isinstance(cut, MixedCut):
        return "+".join(cut_id(part) for part, _ in _parts(cut))
    return f"{cut.recording_id}@{cut.start:.10g}" if cut.start else str(cut.recording_id)


def _recording(id: str, audio: Samples, sample_rate: int) -> Recording:
    wav = io.BytesIO()
    soundfile.write(wav, audio, sample_rate, format="WAV", subtype="FLOAT")
    source = AudioSource(type="memory", channels=[0], source=wav.getvalue())
    return Recording(id, [source], sample_rate, len(audio), len(audio) / sample_rate)


def _moved_supervisions(cut: Cut, output: Output, recording_id: str) -> list[Any]:
    def times(item: Any, origin_s: float = 0) -> dict[str, float]:
        span = {"start": item.start + origin_s, "duration": item.duration}
        return moved_times([span], output.trace, output.duration_s, cut.duration)[0]

    # Supervisions count from the cut's start, and their alignments from their recording's.
    origins_s = {
        supervision.id: offset_s - part.start
        for part, offset_s in _parts(cut)
        for supervision in part.supervisions
    }
    moved = []
    for supervision in cut.supervisions:
        alignment = supervision.alignment and {
            kind: [item._replace(**times(item, origins_s[supervision.id])) for item in items]
            for kind, items in supervision.alignment.items()
        }
        changes = {"recording_id": recording_id, "channel": 0, "alignment": alignment}
        moved.append(fastcopy(supervision, **times(supervision), **changes))
    return moved


def _kept_custom(cut: Cut, output: Output) -> dict[str, Any]:
    custom = _custom(cut)
    retimed = (output.map_time(0), output.map_time(1)) != (0, 1)
    moved = isinstance(cut, MixedCut) or cut.start != 0 or retimed
    for name, value in custom.items():
        timed = isinstance(value, Recording | TemporalArray) and not custom.get(f"{name}_unaligned")
        if timed and moved:
            raise UsageError(
                f"cut '{cut.id}': its '{name}' is aligned with the audio, and cannot follow a "
                "speed change or be cut out with it; remove that field before this transform"
            )
    return custom


def _custom(cut: Cut) -> dict[str, Any]:
    custom: dict[str, Any] = {}
    for part, _ in _parts(cut):
        custom = (part.custom or {}) | custom
    return custom


def _row(cut: Cut) -> dict[str, Any]:
    """Every cut, recording, file and speaker that the cut's sound comes from."""
    sources: list[dict[str, Any]] = []
    turns: list[dict[str, Any]] = []
    for part, _ in _parts(cut):
        custom = part.custom or {}
        names = cut_id(part), part.recording_id, custom.get("copy_of")
        sources += [{"id": name} for name in dict.fromkeys(names) if name]
        stored = part.recording.sources if part.has_recording else ()
        sources += [{"audio_filepath": each.source} for each in stored if each.type == "file"]
        turns += [{"speaker": supervision.speaker} for supervision in part.supervisions]
        for fields in (custom, *(each.custom or {} for each in part.supervisions)):
            sources += _listed(fields, "sources")
            turns += _listed(fields, "turns")
    return _custom(cut) | {"sources": sources, "turns": turns}


def _labels(cut: Cut) -> dict[str, Any]:
    """Each field of the cut's supervisions, which is None unless they agree on it."""
    names = "speaker", "language", "gender", "text"
    rows = [
        {name: getattr(each, name) for name in names} | (each.custom or {})
        for each in cut.supervisions
    ]
    return dict.fromkeys([*names, *(name for row in rows for name in row)]) | {
        name: value
        for name, value in (rows[0] if rows else {}).items()
        if isinstance(value, str | int | float | list)
        and all(row.get(name) == value for row in rows)
    }


def _listed(fields: dict[str, Any], name: str) -> list[Any]:
    return list(fields[name]) if isinstance(fields.get(name), list) else []


class Transform(Adapter):
    """For a dataset's `cut_transforms`, or for `CutSet.map`.

    Each cut is loaded, degraded, and returned under its own id with its audio in memory and a
    `trace`. Supervisions and alignments follow a speed change. Stored features are dropped, as
    they describe the clean audio. `id` gives the name that seeds a cut's draws. With `clean`,
    `cut.load_clean()` gives the clean audio, moved in time as the degraded was.
    `optional_fields` names the fields of a `when` that only some cuts have.
    """

    def __init__(
        self,
        graph: Graph,
        *,
        id: Callable[[Cut], str] = cut_id,
        epoch: int | None = None,
        clean: bool = False,
        optional_fields: str | Iterable[str] = (),
    ) -> None:
        super().__init__(graph, epoch, clean)
        self._allow_missing(optional_fields)
        self._id = id

    def __call__(self, cuts: CutSet | Cut) -> CutSet | Cut:
        if isinstance(cuts, Cut):
            return self._degrade_cut(cuts)
        return CutSet.from_cuts([self._degrade_cut(cut) for cut in cuts])

    def _degrade_cut(self, cut: Cut) -> Cut:
        if not cut.has_recording:
            raise AudioError(f"cut '{cut.id}' has no recording; badline needs audio, not features")
        id = self._id(cut)
        epoch = self._epoch.for_clip(id)
        row = _row(cut)
        if self.graph._fields:
            row = self.graph._fields_in(_labels(cut)) | row
        source = Source(mixed(cut.load_audio()), cut.sampling_rate, id, row)
        output, clean = self._degrade(source, epoch)
        custom = _kept_custom(cut, output) | source.history | {"trace": output.trace}
        # The new recording is in memory, and a later transform must still know the old.
        custom.setdefault("sources", source.row["sources"])
        if clean is not None:
            custom["clean"] = _recording(f"{cut.id}-clean", clean, output.sample_rate)
        return MonoCut(
            id=cut.id,
            start=0,
            duration=output.duration_s,
            channel=0,
            supervisions=_moved_supervisions(cut, output, cut.id),
            recording=_recording(cut.id, output.audio, output.sample_rate),
            custom=custom,
        )


class Dataset(FixedSettings):
    """Puts a transform before a Lhotse-style dataset that has no `cut_transforms`, as NeMo's."""

    dataset: Any
    transform: Transform

    def __init__(self, dataset: Any, transform: Transform) -> None:
        self._fix(dataset=dataset, transform=transform)

    def __getitem__(self, cuts: CutSet) -> Any:
        return self.dataset[self.transform(cuts)]

    def set_epoch(self, epoch: int) -> None:
        self.transform.set_epoch(epoch)

"""A recipe bound to a seed and to banks."""

import json
import os
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, SupportsFloat, SupportsIndex, TypeAlias

from numpy.typing import ArrayLike

from badline._arrays import MAX_FLOAT_PEAK, Samples, as_samples, check_out, copied_into
from badline._checks import AnyPath, clip_id, clip_ids, whole_number
from badline._core import graph as _native
from badline._core.manifest import speaker_names
from badline._core.stream import Stream as NativeStream
from badline.bank import BankSource, as_bank, native_bank
from badline.errors import UsageError
from badline.features import Array, Layout, LogMel, SpecAugment, masked_features
from badline.steps import python_steps_in
from badline.stream import Stream

Trace: TypeAlias = list[dict[str, Any]]
RecipeSource: TypeAlias = AnyPath | Mapping[str, Any] | Sequence[Mapping[str, Any]]


@dataclass(slots=True, eq=False)
class Output:
    """A degraded clip, and the list of what was done to it, which `json.dumps` accepts."""

    audio: Samples
    sample_rate: int
    trace: Trace

    @property
    def duration_s(self) -> float:
        return len(self.audio) / self.sample_rate

    def map_time(self, input_s: float) -> float:
        """Where a moment of the input lies in `audio`, in seconds."""
        return _native.map_time(self.trace, input_s)


def presets() -> dict[str, str]:
    """The YAML text of each built-in recipe and condition set, by name."""
    return _native.presets()


def native_recipe(source: RecipeSource) -> _native.Recipe:
    if isinstance(source, str | os.PathLike):
        return _native.Recipe.load(source)
    return _native.Recipe({"steps": source} if isinstance(source, Sequence) else source)


def _origin_fields(row: Mapping[str, Any]) -> dict[str, Any]:
    """What says where the row's sound comes from. Its other fields may be arrays."""

    def name(value: Any) -> str:
        return str(value.item() if hasattr(value, "item") else value)

    def items(key: str) -> Sequence[Any]:
        return row[key] if isinstance(row.get(key), list | tuple) else ()

    def is_given(item: Any, key: str) -> bool:
        return isinstance(item, Mapping) and item.get(key) not in (None, "")

    names = "audio_filepath", "recording_id", "copy_of"
    fields: dict[str, Any] = {key: name(row[key]) for key in names if is_given(row, key)}
    fields["speaker"] = next((name(row[key]) for key in speaker_names if is_given(row, key)), "")
    for field, key in ("turns", "speaker"), ("sources", "id"), ("sources", "audio_filepath"):
        given = [{key: name(item[key])} for item in items(field) if is_given(item, key)]
        fields.setdefault(field, []).extend(given)
    if row.get("trace") is not None:
        fields |= {"trace": [], "earlier_traces": [[] for _ in items("earlier_traces")]}
    return fields


class Graph:
    """Degrades speech by a recipe: a preset's name, a YAML file, a dict or a list of steps.

    What a clip gets depends on the recipe, the seed, the banks, and the clip's id, epoch and
    samples, and on nothing else. Threads may share a graph, and it survives `fork` and pickling.
    """

    def __init__(
        self,
        recipe: RecipeSource,
        *,
        seed: int = 0,
        noise: BankSource = None,
        speech: BankSource = None,
        rirs: BankSource = None,
    ) -> None:
        self._recipe = native_recipe(recipe)
        self._python_steps = list(python_steps_in(self.recipe))
        self._fields = self._recipe.fields()
        self._seed = whole_number("seed", seed, 64)
        self._banks = {"noise": as_bank(noise), "speech": as_bank(speech), "rirs": as_bank(rirs)}
        self._native = _native.Graph(
            self._recipe, self._seed, *map(native_bank, self._banks.values())
        )
        # A file states its scale, and an array does not.
        self._for_arrays = self._native.with_max_input_peak(MAX_FLOAT_PEAK)

    @property
    def recipe(self) -> dict[str, Any]:
        """A copy of the recipe as data, from which another graph can be made."""
        return self._recipe.definition()

    @property
    def seed(self) -> int:
        return self._seed

    @property
    def sample_rate(self) -> int:
        """Of all output. Input is resampled to it."""
        return self._native.sample_rate()

    def __call__(
        self,
        audio: ArrayLike,
        sample_rate: int,
        *,
        id: str | int | None = None,
        epoch: int = 0,
        speaker: str | int | None = None,
        row: Mapping[str, Any] | None = None,
        out: Samples | None = None,
    ) -> Output:
        """Degrades one mono clip, which is left unchanged.

        `id` is required: a name that stays the same for this clip. `speaker` keeps that speaker
        out of the clip's babble, and is not needed when the speech bank lists the clip.
        `row` is the clip's manifest row, if it has one. Its file, speakers and sources stay out of
        the babble too, and a row that has a `trace` gets other draws than the first time. A step's
        `when` goes by its fields, and one that this clip lacks must be there as None.
        With `out`, a flat float32 array that is long enough, the audio is a view of its start.
        """
        samples, rate = as_samples(audio), whole_number("sample_rate", sample_rate)
        key = self._key(id, epoch, speaker, row)
        result = Output(*self._for_arrays.degrade(samples, rate, key))
        if out is not None:
            check_out(out, len(result.audio))
            result.audio = copied_into(out, result.audio)
        return result

    def stream(
        self,
        sample_rate: int,
        *,
        id: str | int | None = None,
        epoch: int = 0,
        speaker: str | int | None = None,
        row: Mapping[str, Any] | None = None,
        speech_level_dbov: float = -26,
        output_rate: int | None = None,
        pad_start: bool = False,
    ) -> Stream:
        """Starts a live call at `sample_rate`, with the draws that a clip of this `id` gets.

        `id`, which is required, `epoch`, `speaker` and `row` are as for a clip.
        `speech_level_dbov` is the input's level while someone speaks: steps that would measure a
        clip go by it. `output_rate` is by default the graph's. With `pad_start` the output opens
        with `latency` samples of silence, so that each frame gives as much time as it took.
        """
        if not isinstance(speech_level_dbov, SupportsFloat):
            raise UsageError(f"speech_level_dbov is {speech_level_dbov!r}; pass a number, like -26")
        return Stream(
            NativeStream(
                self._for_arrays,
                whole_number("sample_rate", sample_rate),
                self._key(id, epoch, speaker, row),
                float(speech_level_dbov),
                0 if output_rate is None else whole_number("output_rate", output_rate),
                bool(pad_start),
            )
        )

    def _key(
        self, id: object, epoch: int, speaker: object, row: Mapping[str, Any] | None
    ) -> "_native._Key":
        return (
            clip_id(id),
            whole_number("epoch", epoch, 64),
            "" if speaker is None else clip_id(speaker, "speaker"),
            None if row is None else _origin_fields(row),
            None if row is None else self._fields_in(row),
        )

    def _fields_in(self, row: Mapping[str, Any]) -> dict[str, Any]:
        """The row with only the values that the recipe goes by. The others may be large arrays."""
        if not self._fields:
            return {}
        return {str(key): value if self._goes_by(str(key)) else None for key, value in row.items()}

    def _goes_by(self, field: str) -> bool:
        return any(_native.same_field_name(field, name) for name in self._fields)

    def batch(
        self,
        audios: Iterable[ArrayLike],
        sample_rate: int,
        *,
        ids: Iterable[str | int] | None = None,
        epoch: int = 0,
        threads: int = 0,
        fields: Iterable[Mapping[str, Any]] = (),
    ) -> list[Output]:
        """The same outputs as one call per clip, made on `threads` threads (0: all cores).

        `fields` has a dict for each clip, for a recipe with a `when`.
        """
        outputs = self._for_arrays.batch(
            [as_samples(audio) for audio in audios],
            whole_number("sample_rate", sample_rate),
            clip_ids(ids),
            whole_number("epoch", epoch, 64),
            whole_number("threads", threads),
            [self._fields_in(row) for row in fields],
        )
        return [Output(*fields) for fields in outputs]

    def replay(
        self, audio: ArrayLike, sample_rate: int, trace: Sequence[Mapping[str, Any]] | str
    ) -> Output:
        """Applies a trace, or its JSON, again. It needs the banks, but not the id or the seed."""
        steps = json.loads(trace) if isinstance(trace, str) else trace
        rate = whole_number("sample_rate", sample_rate)
        return Output(*self._for_arrays.replay(as_samples(audio), rate, steps))

    def clean(self, audio: ArrayLike, sample_rate: int, degraded: Output) -> Samples:
        """The clip that `degraded` was made of, moved in time as that was, and as long."""
        rate = whole_number("sample_rate", sample_rate)
        return self._for_arrays.clean(as_samples(audio), rate, degraded.trace, len(degraded.audio))

    @cached_property
    def log_mel(self) -> LogMel:
        """The recipe's features with no masks, as validation needs them."""
        keywords = self._native.log_mel().keywords()
        keywords["edges"] = keywords["edges"] or None
        return LogMel(**keywords)

    @cached_property
    def spec_augment(self) -> SpecAugment | None:
        masks = self._native.spec_augment()
        return None if masks is None else SpecAugment(**masks.keywords(), seed=self._seed)

    def features(
        self,
        padded: Array,
        lengths: Array | Sequence[SupportsIndex] | None = None,
        *,
        ids: Iterable[str | int] | None = None,
        epoch: int = 0,
        layout: Layout = "mels_frames",
        dtype: object = "float32",
        threads: int = 0,
    ) -> tuple[Array, Array]:
        """The recipe's masked features, and each clip's frames, on the batch's own device.

        `padded` is `[clips, samples]` at the graph's rate, and `lengths` are in samples.
        """
        return masked_features(
            self.log_mel,
            self.spec_augment,
            padded,
            lengths,
            ids=ids,
            epoch=epoch,
            layout=layout,
            dtype=dtype,
            threads=threads,
        )

    def __getstate__(self) -> dict[str, Any]:
        arguments = {"recipe": self.recipe, "seed": self._seed, **self._banks}
        return {"arguments": arguments, "steps": self._python_steps}

    def __setstate__(self, state: dict[str, Any]) -> None:
        for step in state["steps"]:
            step.register()
        Graph.__init__(self, **state["arguments"])

    def __deepcopy__(self, memo: object) -> "Graph":
        return self

    def __repr__(self) -> str:
        banks = "".join(f", {name}={bank!r}" for name, bank in self._banks.items() if bank)
        return f"Graph({self.recipe!r}, seed={self._seed}{banks})"


def apply(step: Mapping[str, Any], audio: ArrayLike, sample_rate: int, **options: Any) -> Output:
    """One step, at the audio's own rate. Its draws go by the samples, as a graph's go by the id.

    `options` are a graph's: the seed and the banks.
    """
    samples = as_samples(audio)
    graph = Graph({"sample_rate": sample_rate, "steps": [step]}, **options)
    return graph(samples, sample_rate, id=_native.id_of_samples(samples))


def checked_graph(graph: Graph) -> Graph:
    if not isinstance(graph, Graph):
        raise UsageError(f"graph is {graph!r:.80}; pass a badline.Graph")
    return graph

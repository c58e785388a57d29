"""One evaluation spread over a Ray cluster."""

from __future__ import annotations

import tempfile
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any

from badline._checks import whole_number
from badline._core.evaluation import discard_junit
from badline.errors import UsageError
from badline.evaluation import ConditionSource, EvalOptions, evaluate, evaluate_hypotheses
from badline.manifest import ClipSource, as_clips
from badline.recognizers import RecognizerSettings, Transcriber
from badline.report import Report

if TYPE_CHECKING:
    from typing_extensions import Unpack


def _hypotheses_of_shard(
    manifest: ClipSource,
    make_recognizer: str | Callable[[], Transcriber],
    conditions: ConditionSource | None,
    options: dict[str, Any],
    index: int,
    count: int,
) -> bytes:
    recognizer = make_recognizer if isinstance(make_recognizer, str) else make_recognizer()
    with tempfile.TemporaryDirectory() as scratch:
        output = Path(options.get("output") or scratch)
        options = {**options, "output": output, "shard": f"{index}/{count}"}
        evaluate(manifest, recognizer, conditions, **options)
        folder = output / f"shard-{index}-of-{count}" if count > 1 else output
        return (folder / "hypotheses.jsonl").read_bytes()


def _seen_from_anywhere(value: Any) -> Any:
    """A path made absolute, because workers have working folders of their own."""
    if isinstance(value, Mapping):
        return {name: _seen_from_anywhere(each) for name, each in value.items()}
    return (
        Path(value).absolute() if isinstance(value, str | Path) and Path(value).exists() else value
    )


def evaluate_on_ray(
    manifest: ClipSource,
    make_recognizer: str | Callable[[], Transcriber],
    conditions: ConditionSource | None = None,
    *,
    shards: int,
    resources: Mapping[str, Any] | None = None,
    **options: Unpack[EvalOptions],
) -> Report:
    """The report that `evaluate` gives, with each of `shards` parts recognized by a Ray task.

    `make_recognizer` is a name, or a function that each task calls to load its model. `resources`
    are a task's Ray options, such as `{"num_gpus": 1}`. Every node must see the manifest, the audio
    and the banks at the same paths.
    """
    import ray

    discard_junit(options.get("junit") or "")
    if whole_number("shards", shards) == 0 or "shard" in options:
        raise UsageError("pass shards, 1 or more, and no shard")
    job: dict[str, Any] = dict(options)
    for name in job.keys() & {"noise", "speech", "rirs", "replacements", "like"}:
        if name in ("noise", "speech", "rirs") or not isinstance(job[name], Mapping):
            job[name] = _seen_from_anywhere(job[name])
    if job.get("output"):
        job["output"] = Path(job["output"]).absolute()
    if isinstance(conditions, Path) or (isinstance(conditions, str) and Path(conditions).is_file()):
        conditions = Path(conditions).absolute()
    task_options = {"num_cpus": 1, **(resources or {})}
    share = {"threads": max(1, int(task_options["num_cpus"])), **job, "progress": None}
    share |= dict.fromkeys(("max_wer", "baseline", "max_rise", "junit"))  # For the whole report.
    task = ray.remote(_hypotheses_of_shard).options(**task_options)
    source = as_clips(manifest)
    parts = ray.get(
        [task.remote(source, make_recognizer, conditions, share, i, shards) for i in range(shards)]
    )
    for name in RecognizerSettings.__optional_keys__:
        job.pop(name, None)
    with tempfile.TemporaryDirectory() as scratch:
        merged = Path(scratch) / "hypotheses.jsonl"
        merged.write_bytes(b"".join(parts))
        return evaluate_hypotheses(source, merged, conditions, **job)

"""Writes a degraded copy of a corpus on a Ray cluster."""

import math
import pickle
import warnings
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

import ray
import ray.data

from badline._checks import AnyPath, whole_number
from badline.audio import Format
from badline.corpus import ManifestFormat
from badline.errors import UsageError
from badline.graph import Graph
from badline.manifest import ClipSource, as_clips
from badline.writing import AugmentSummary, Job, Written

__all__ = ["augment"]

_MOST_CLIPS_PER_TASK = 512
_TASKS_PER_WORKER = 8


class _Worker:
    def __init__(self, job: bytes) -> None:
        self._pickled = job
        # Opened by the first task, whose errors reach the driver with their cause.
        self._job: Job | None = None

    def __call__(self, tasks: Mapping[str, Any]) -> dict[str, Any]:
        self._job = self._job or self._open_job()
        written = map(self._job.write, tasks["first"].tolist(), tasks["count"].tolist())
        return {"first": tasks["first"], "written": [pickle.dumps(part) for part in written]}

    def _open_job(self) -> Job:
        with warnings.catch_warnings():
            warnings.filterwarnings("error", ".* lists other clips")
            job: Job = pickle.loads(self._pickled)
        if not (job.folder / "audio").is_dir():
            raise UsageError(f"this node cannot see {job.folder}; write to a shared file system")
        return job


def augment(
    graph: Graph,
    clips: ClipSource,
    folder: AnyPath,
    *,
    epoch: int = 0,
    format: Format = "wav",
    copies: int = 1,
    manifest_format: ManifestFormat = "nemo",
    overwrite: bool = False,
    workers: int | None = None,
    threads: int = 1,
) -> AugmentSummary:
    """badline.augment on Ray Data: the same files, byte for byte, even if workers die on the way.

    Every node must see the clips, the banks and `folder` at the same paths. Each worker takes
    `threads` CPUs, and holds its own list of the clips and cache of the banks. By default there
    are as many workers as the cluster has room for.
    """
    if whole_number("threads", threads) == 0 or workers == 0:
        raise UsageError("workers and threads must be 1 or more")
    folder = Path(folder).absolute()
    job = Job(
        graph,
        as_clips(clips, folder),
        folder,
        epoch,
        threads,
        format,
        overwrite,
        "0/1",
        copies,
        manifest_format,
    )

    def write(first: int, total: int) -> Iterator[Written]:
        cpus = ray.cluster_resources().get("CPU", 0)
        most = whole_number("workers", workers or max(1, int(cpus) // threads))
        clips_per_task = min(_MOST_CLIPS_PER_TASK, math.ceil(total / (most * _TASKS_PER_WORKER)))
        tasks = [
            {"first": first + done, "count": min(clips_per_task, total - done)}
            for done in range(0, total, clips_per_task)
        ]
        most = min(most, len(tasks))
        parts = ray.data.from_items(tasks, override_num_blocks=len(tasks)).map_batches(
            _Worker,
            fn_constructor_args=(ray.cloudpickle.dumps(job),),
            batch_size=1,
            compute=ray.data.ActorPoolStrategy(min_size=1, max_size=most, initial_size=most),
            num_cpus=threads,
        )
        by_first = {part["first"]: part["written"] for part in parts.iter_rows()}
        for task in tasks:
            yield from pickle.loads(by_first.pop(task["first"]))

    if not ray.is_initialized():
        ray.init()
    return job.run(write=write)

"""Writes a degraded copy of a corpus on a Ray cluster."""

import math
import pickle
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
from badline.manifest import ClipSource
from badline.writing import AugmentSummary, Job, Written

__all__ = ["augment"]

_MOST_CLIPS_PER_TASK = 512
_TASKS_PER_WORKER = 8


class _Worker:
    def __init__(self, job: bytes, clips_per_task: int, total: int) -> None:
        self._pickled = job
        self._job: Job | None = None
        self._clips_per_task = clips_per_task
        self._total = total

    def __call__(self, tasks: Mapping[str, Any]) -> dict[str, list[Any]]:
        self._job = self._job or self._open_job()
        firsts = [int(task) * self._clips_per_task for task in tasks["id"]]
        written = [
            self._job.write(first, min(self._clips_per_task, self._total - first))
            for first in firsts
        ]
        return {"first": firsts, "written": [pickle.dumps(part) for part in written]}

    def _open_job(self) -> Job:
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
    clean: bool = False,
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
    job = Job(**locals())

    def write(first: int, total: int) -> Iterator[Written]:
        cpus = ray.cluster_resources().get("CPU", 0)
        most = whole_number("workers", workers or max(1, int(cpus) // threads))
        clips_per_task = min(_MOST_CLIPS_PER_TASK, math.ceil(total / (most * _TASKS_PER_WORKER)))
        tasks = math.ceil(total / clips_per_task)
        parts = (
            ray.data.range(tasks, override_num_blocks=tasks)
            .materialize()
            .map_batches(
                _Worker,
                fn_constructor_args=(ray.cloudpickle.dumps(job), clips_per_task, total),
                batch_size=1,
                compute=ray.data.ActorPoolStrategy(min_size=1, max_size=min(most, tasks)),
                num_cpus=threads,
            )
        )
        by_first = {part["first"]: part["written"] for part in parts.iter_rows()}
        for first in sorted(by_first):
            yield from pickle.loads(by_first.pop(first))

    if not ray.is_initialized():
        ray.init()
    return job.run(write=write)

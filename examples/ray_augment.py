"""Writes a degraded copy of a corpus on the Ray cluster that RAY_ADDRESS names, or on this machine.

python ray_augment.py /shared/train.jsonl /shared/musan/noise /shared/train-calls
"""

import sys

import badline
import badline.ray

manifest, noise, folder = sys.argv[1:]
graph = badline.Graph("call-train", seed=0, noise=noise, speech=manifest)
summary = badline.ray.augment(graph, manifest, folder, format="flac")
print(f"Wrote {summary.clips} clips: {summary.manifest}")
sys.exit(1 if summary.failures else 0)

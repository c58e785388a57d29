"""Reads padded batches without a framework, and resumes in mid-epoch.

python native_loader.py train.jsonl musan/noise
"""

import sys

import badline

manifest, noise = sys.argv[1:]
graph = badline.Graph("call-train", seed=0, noise=noise, speech=manifest)

loader = badline.Loader(manifest, graph, batch_size=8, buckets=2)
batch = next(iter(loader))
print("stopped after", batch["id"])
checkpoint = loader.state_dict()

loader = badline.Loader(manifest, graph, batch_size=8, buckets=2)
loader.load_state_dict(checkpoint)
print("resumed")
while loader.epoch < 2:
    for batch in loader:
        print(f"epoch {batch['epoch']}: {batch['audio'].shape}, lengths {batch['lengths']}")

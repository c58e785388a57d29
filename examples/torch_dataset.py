"""Feeds a PyTorch DataLoader. Under torchrun, each rank gets its own share of the clips.

python torch_dataset.py train.jsonl musan/noise
"""

import sys

from torch.utils.data import DataLoader

import badline
from badline.torch import ManifestDataset, Sampler, collate

if __name__ == "__main__":
    manifest, noise = sys.argv[1:]
    graph = badline.Graph("call-train", seed=0, noise=noise, speech=manifest)
    dataset = ManifestDataset(manifest, graph)
    sampler = Sampler(dataset)
    loader = DataLoader(
        dataset, 8, sampler=sampler, collate_fn=collate, num_workers=2, persistent_workers=True
    )
    for epoch in range(2):
        sampler.set_epoch(epoch)
        for batch in loader:
            print(f"epoch {batch['epoch']}: {tuple(batch['audio'].shape)}, {batch['text'][0]!r}")

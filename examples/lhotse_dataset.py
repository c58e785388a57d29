"""Degrades cuts inside a Lhotse dataset, before its features are computed.

python lhotse_dataset.py cuts.jsonl.gz
"""

import sys

from lhotse import CutSet, Fbank
from lhotse.dataset import DynamicCutSampler, K2SpeechRecognitionDataset, OnTheFlyFeatures
from torch.utils.data import DataLoader

import badline
import badline.lhotse

STEPS = [{"type": "speed", "factor": {"min": 0.9, "max": 1.1}}, {"type": "g711", "p": 0.5}]

if __name__ == "__main__":
    transform = badline.lhotse.Transform(badline.Graph({"steps": STEPS}, seed=0))
    dataset = K2SpeechRecognitionDataset(
        cut_transforms=[transform], input_strategy=OnTheFlyFeatures(Fbank())
    )
    sampler = DynamicCutSampler(CutSet.from_file(sys.argv[1]), max_duration=60, shuffle=True)
    loader = DataLoader(dataset, batch_size=None, sampler=sampler, num_workers=2)
    for epoch in range(2):
        sampler.set_epoch(epoch)
        transform.set_epoch(epoch)
        for batch in loader:
            frames = batch["supervisions"]["num_frames"].tolist()
            print(f"epoch {epoch}: {tuple(batch['inputs'].shape)}, supervised frames {frames}")

"""Degrades a Hugging Face dataset: once with `map`, and anew each epoch with `with_transform`.

python huggingface_dataset.py folder-of-flac-files
"""

import sys
from pathlib import Path

from datasets import Dataset

import badline
from badline.huggingface import Transform

paths = sorted(Path(sys.argv[1]).rglob("*.flac"))
dataset = Dataset.from_dict({"id": [path.stem for path in paths], "audio": list(map(str, paths))})
graph = badline.Graph("voip", seed=0)

stored = dataset.map(Transform(graph, epoch=0))
print("stored:", stored[0]["trace"])

transform = Transform(graph)
training = dataset.with_transform(transform)
for epoch in range(2):
    transform.set_epoch(epoch)
    print(f"epoch {epoch}:", training[0]["audio"]["array"].shape, training[0]["trace"])

"""Trains a tiny NeMo model on degraded audio, through NeMo's own loader or through Lhotse.

python nemo_train.py train.jsonl musan/noise [--lhotse]
"""

import string
import sys
from typing import Any

from lightning.pytorch import Trainer
from nemo.collections.asr.data.audio_to_text_lhotse import LhotseSpeechToTextBpeDataset
from nemo.collections.asr.models import EncDecCTCModel
from nemo.collections.common.data.lhotse import get_lhotse_dataloader_from_config
from nemo.collections.common.parts.preprocessing.parsers import make_parser
from omegaconf import OmegaConf

import badline
import badline.lhotse
import badline.nemo

LABELS = list(" '" + string.ascii_lowercase)
MODULES = "nemo.collections.asr.modules"
BLOCK = {"filters": 32, "repeat": 1, "kernel": [5], "stride": [1], "dilation": [1]}
MODEL = {
    "preprocessor": {"_target_": f"{MODULES}.AudioToMelSpectrogramPreprocessor", "features": 64},
    "encoder": {
        "_target_": f"{MODULES}.ConvASREncoder",
        "feat_in": 64,
        "activation": "relu",
        "jasper": [BLOCK | {"dropout": 0.0, "residual": False}],
    },
    "decoder": {
        "_target_": f"{MODULES}.ConvASRDecoder",
        "feat_in": 32,
        "num_classes": len(LABELS),
        "vocabulary": LABELS,
    },
    "optim": {"name": "adam", "lr": 0.001},
}


def data_config(manifest: str, **more: Any) -> Any:
    common = {"sample_rate": 16000, "batch_size": 8, "shuffle": True, "num_workers": 1}
    return OmegaConf.create({"manifest_filepath": manifest, "labels": LABELS, **common, **more})


def through_augmentor(model: Any, manifest: str, noise: str) -> tuple[Any, Any]:
    perturbation = {"prob": 1.0, "recipe": "call-train", "manifest": manifest, "noise": noise}
    model.setup_training_data(data_config(manifest, augmentor={"badline": perturbation}))
    return model.train_dataloader(), badline.nemo.EpochCallback()


def through_lhotse(manifest: str, noise: str) -> tuple[Any, Any]:
    """With `use_lhotse` NeMo ignores `augmentor`, so the transform goes before its dataset."""
    graph = badline.Graph("call-train", noise=noise, speech=manifest)
    transform = badline.lhotse.Transform(graph)
    dataset = badline.lhotse.Dataset(LhotseSpeechToTextBpeDataset(make_parser(LABELS)), transform)
    loader = get_lhotse_dataloader_from_config(data_config(manifest), 0, 1, dataset)
    return loader, badline.nemo.EpochCallback()


if __name__ == "__main__":
    manifest, noise, *flags = sys.argv[1:]
    model = EncDecCTCModel(OmegaConf.create(MODEL))
    if flags == ["--lhotse"]:
        loader, callback = through_lhotse(manifest, noise)
    else:
        loader, callback = through_augmentor(model, manifest, noise)
    trainer = Trainer(max_epochs=2, callbacks=[callback], logger=False, enable_checkpointing=False)
    trainer.fit(model, loader)
    print(f"Trained for {trainer.global_step} steps.")

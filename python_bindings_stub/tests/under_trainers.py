"""Trains by every route under each real trainer, and writes down what each rank was given.

python under_trainers.py RANKS MANIFEST FOLDER

Importing the trainers takes seconds, so one launch runs every case. test_trainers.py judges them.
"""

import functools
import gc
import hashlib
import importlib.util
import json
import logging
import os
import sys
import warnings
from pathlib import Path

import numpy as np
import torch
from torch.utils.data import DataLoader, DistributedSampler

import badline
import badline.torch

EPOCHS, STEPS, PINNED = 3, 3, 7
"""An epoch has STEPS batches on every rank."""
CLIPS = 12

GRAPH = badline.Graph({"steps": [{"type": "colored_noise", "snr_db": {"min": 0, "max": 30}}]})

ROUTES = {
    "lightning": ["native", "torch", "sampler", "stateful", "huggingface", "collator", "lhotse"],
    "accelerate": ["native", "torch", "sampler", "huggingface", "collator", "cuts", "lhotse"],
    "transformers": ["native", "torch", "huggingface", "collator", "cuts"],
}
if importlib.util.find_spec("nemo"):
    # NeMo has an environment of its own, with an older Lightning that the others must bear too.
    ROUTES = {trainer: ["nemo"] for trainer in ROUTES}
    ROUTES["lightning"] += ["native", "sampler", "lhotse"]


def digest(audio):
    return hashlib.sha1(np.asarray(audio, np.float32).tobytes()).hexdigest()[:12]


def digests(padded, lengths):
    return [digest(audio[:length]) for audio, length in zip(padded, lengths, strict=True)]


class Route:
    """Training or validation data. `hear` gives the digests of a batch's clips."""

    def __init__(self, manifest, ranks, epoch=None, workers=0):
        self.manifest, self.ranks, self.epoch = manifest, ranks, epoch
        self.clips = badline.Clips(manifest)
        self.batch_size = CLIPS // STEPS // ranks
        self.workers = {"num_workers": workers, "persistent_workers": workers > 0}

    def hear(self, batch):
        return digests(batch["audio"], batch["lengths"])

    def loader(self):
        shuffle = self.epoch is None
        return DataLoader(
            self.dataset, self.batch_size, shuffle=shuffle, collate_fn=self.collate, **self.workers
        )


class Native(Route):
    def loader(self):
        options = {"batch_size": self.batch_size, "epoch": self.epoch, "threads": 1}
        self.adapter = badline.torch.Loader(self.clips, GRAPH, **options)
        return self.adapter


class Torch(Route):
    collate = staticmethod(badline.torch.collate)

    @functools.cached_property
    def dataset(self):
        self.adapter = badline.torch.ManifestDataset(self.clips, GRAPH, epoch=self.epoch)
        return self.adapter


class Sampler(Torch):
    def loader(self):
        sampler = badline.torch.Sampler(self.dataset, shuffle=self.epoch is None)
        return DataLoader(
            self.dataset, self.batch_size, sampler=sampler, collate_fn=self.collate, **self.workers
        )


class Stateful(Sampler):
    def loader(self):
        from torchdata.stateful_dataloader import StatefulDataLoader

        options = {"sampler": super().loader().sampler, "collate_fn": self.collate}
        return StatefulDataLoader(self.dataset, self.batch_size, **options)


class Samples(Route):
    """Its batches are lists of samples."""

    def hear(self, batch):
        return [digest(audio) for audio in batch]


class HuggingFace(Samples):
    @functools.cached_property
    def rows(self):
        import datasets

        return datasets.Dataset.from_list([{"id": c.id, "audio": c.path} for c in self.clips])

    @functools.cached_property
    def dataset(self):
        import badline.huggingface

        self.adapter = badline.huggingface.Transform(GRAPH, epoch=self.epoch)
        return self.rows.with_transform(self.adapter)

    @staticmethod
    def collate(rows):
        return [torch.as_tensor(row["audio"]["array"]) for row in rows]


class Collator(HuggingFace):
    @functools.cached_property
    def dataset(self):
        from transformers import Wav2Vec2FeatureExtractor

        import badline.huggingface

        extractor = Wav2Vec2FeatureExtractor(do_normalize=False, return_attention_mask=True)
        self.adapter = badline.huggingface.Collator(GRAPH, extractor, epoch=self.epoch, threads=1)
        self.collate = self.adapter
        return self.rows

    def hear(self, batch):
        return digests(batch["input_values"], batch["attention_mask"].sum(1))


class Cuts(Samples):
    """Lhotse's cuts as the items of a plain dataset, which any trainer can batch and shard."""

    @functools.cached_property
    def dataset(self):
        import lhotse

        import badline.lhotse

        self.adapter = badline.lhotse.Transform(GRAPH, epoch=self.epoch)
        return [lhotse.Recording.from_file(clip.path, clip.id).to_cut() for clip in self.clips]

    def collate(self, cuts):
        return [torch.from_numpy(self.adapter(cut).load_audio()[0]) for cut in cuts]


class Lhotse(Cuts):
    """With Lhotse's own sampler, which has no length and shards by itself."""

    def __getitem__(self, cuts):
        return self.collate(cuts)

    def loader(self):
        from lhotse import CutSet
        from lhotse.dataset import DynamicCutSampler

        cuts = CutSet.from_cuts(self.dataset)
        sampler = DynamicCutSampler(cuts, max_cuts=self.batch_size, shuffle=self.epoch is None)
        return DataLoader(self, None, sampler=sampler, **self.workers)


class Nemo(Route):
    @functools.cached_property
    def dataset(self):
        from nemo.collections.asr.data.audio_to_text import AudioToCharDataset
        from nemo.collections.asr.parts.preprocessing.perturb import process_augmentations

        import badline.nemo

        self.adapter = badline.nemo
        if self.epoch is None:  # Its epoch is the process's, and each case stands for a new one.
            badline.nemo._epoch = type(badline.nemo._epoch)()
        settings = {"prob": 1, "recipe": GRAPH.recipe, "manifest": self.manifest}
        augmentor = process_augmentations({"badline": settings | {"epoch": self.epoch}})
        dataset = AudioToCharDataset(self.manifest, list("x"), 16000, augmentor=augmentor)
        self.collate = dataset.collate_fn
        return dataset

    def hear(self, batch):
        return digests(*batch[:2])


KINDS = {
    route.__name__.lower(): route
    for route in (Native, Torch, Sampler, Stateful, HuggingFace, Collator, Cuts, Lhotse, Nemo)
}


def attempt(run):
    """What `run` heard, or the message of the error that it met."""
    heard = {"train": [], "validation": []}
    gc.freeze()  # The Trainer collects garbage as it starts, which takes a second otherwise.
    try:
        run(heard)
    except badline.UsageError as error:
        heard["error"] = str(error)
    return heard


def under_lightning(make, ranks, folder, early):
    import lightning
    from lightning.pytorch.callbacks import ModelCheckpoint

    import badline.lightning

    class Model(lightning.LightningModule):
        def __init__(self, heard, workers):
            super().__init__()
            self.weight = torch.nn.Parameter(torch.ones(1))
            self.heard = heard
            self.data, self.held_out = make(workers=workers), make(epoch=PINNED)

        def train_dataloader(self):
            return self.data.loader()

        def val_dataloader(self):
            return self.held_out.loader()

        def training_step(self, batch, index):
            self.heard["train"].append(self.data.hear(batch))
            return self.weight.sum()

        def validation_step(self, batch, index):
            self.heard["validation"].append(self.held_out.hear(batch))

        def configure_optimizers(self):
            return torch.optim.SGD(self.parameters(), 0.1)

    kind = type(make())

    def fit(heard, *, told=True, workers=0, savers=(), resume=None, given=None, **limit):
        callbacks = list(savers)
        if told and not issubclass(kind, Native | Torch):
            callbacks.append(badline.lightning.EpochCallback())
        trainer = lightning.Trainer(
            accelerator="cpu",
            devices=ranks,
            strategy="ddp" if ranks > 1 else "auto",
            use_distributed_sampler=kind is not Lhotse,
            callbacks=callbacks,
            enable_checkpointing=bool(savers),
            logger=False,
            enable_progress_bar=False,
            enable_model_summary=False,
            num_sanity_val_steps=0,
            **limit or {"max_epochs": EPOCHS},
        )
        model = Model(heard, workers)
        if given is not None:
            model.train_dataloader = lambda: given
        trainer.fit(model, ckpt_path=resume and folder / f"{resume}.ckpt")
        return trainer

    def saver(name, **when):
        return ModelCheckpoint(folder, name + "-{step}", save_top_k=-1, **when)

    def case(**options):
        return attempt(functools.partial(fit, **options))

    cases = {"untold": case(told=False)}
    savers = [
        saver("batch", every_n_train_steps=1),
        saver("epoch", save_on_train_epoch_end=True),
        saver("validation", save_on_train_epoch_end=False, every_n_epochs=2),
    ]
    cases["unbroken"] = case(savers=savers)
    by_steps = {"max_steps": EPOCHS * STEPS}
    for name, step in ("batch", 4), ("batch", 6), ("epoch", 3), ("validation", 6):
        resume = f"{name}-step={step}"
        cases[f"resumed after {step}: {name}"] = case(resume=resume)
        cases[f"resumed after {step}: {name}, by steps"] = case(resume=resume, **by_steps)
    if kind not in (Native, Stateful):
        cases["resumed after 4: workers"] = case(resume="batch-step=4", workers=1)
        cases["resumed after 3: workers"] = case(resume="epoch-step=3", workers=1)
    case(resume="epoch-step=3", savers=[saver("again", every_n_train_steps=1)], **by_steps)
    cases["resumed after 7: twice"] = case(resume="again-step=7", **by_steps)
    # Once `fit` is over, Lightning has lost the place in these two.
    if kind not in (Lhotse, Stateful):
        fit({"train": [], "validation": []}, max_steps=5).save_checkpoint(folder / "stop.ckpt")
        cases["resumed after 5: stopped by max_steps"] = case(resume="stop", **by_steps)
    cases["made before the group"] = case(given=early)
    return cases


def under_accelerate(make, ranks, folder):
    from accelerate import Accelerator, DataLoaderConfiguration

    def train(heard, *, told=True, first=0, workers=0, save_after=None, sharded=False):
        seedable = DataLoaderConfiguration(use_seedable_sampler=told, data_seed=1)
        accelerator = Accelerator(cpu=True, dataloader_config=seedable)
        data, held_out = make(workers=workers), make(epoch=PINNED)
        loader, validation = data.loader(), held_out.loader()
        if sharded:
            sampler = DistributedSampler(data.dataset)
            loader = DataLoader(data.dataset, 2, sampler=sampler, collate_fn=data.collate)
        if not isinstance(data, Lhotse):
            loader, validation = accelerator.prepare(loader, validation)
        first_epoch, done = divmod(first, STEPS)
        if isinstance(data, Native):
            accelerator.register_for_checkpointing(loader)
            if first:
                accelerator.load_state(folder / str(first))
        for epoch in range(first_epoch, EPOCHS):
            if told and not isinstance(data, Native):
                (loader.sampler if isinstance(data, Lhotse) else loader).set_epoch(epoch)
                data.adapter.set_epoch(epoch)
            batches = loader
            if done and epoch == first_epoch and not isinstance(data, Native):
                batches = accelerator.skip_first_batches(loader, done)
            for batch in batches:
                heard["train"].append(data.hear(batch))
                if len(heard["train"]) in (save_after or ()) and isinstance(data, Native):
                    accelerator.save_state(folder / str(len(heard["train"])))
                    accelerator.wait_for_everyone()
            heard["validation"] += map(held_out.hear, validation)

    def case(**options):
        return attempt(functools.partial(train, **options))

    kind = type(make())
    cases = {"untold": case(told=False), "unbroken": case(save_after=(3, 4))}
    cases["resumed after 3: epoch"] = case(first=3)
    if kind is not Lhotse:  # accelerate cannot skip a batch of Lhotse's.
        cases["resumed after 4: batch"] = case(first=4)
    if not issubclass(kind, Native | Lhotse):
        cases["resumed after 4: workers"] = case(first=4, workers=1)
        cases["resumed untold"] = case(first=4, told=False)
        if ranks > 1:
            cases["sharded twice"] = case(sharded=True)
    return cases


def under_transformers(make, ranks, folder):
    from transformers import Trainer, TrainingArguments

    from badline.huggingface import EpochCallback

    class Model(torch.nn.Module):
        def __init__(self, heard):
            super().__init__()
            self.weight = torch.nn.Parameter(torch.ones(1))
            self.heard = heard

        def forward(self, clips, labels):
            self.heard["train" if self.training else "validation"].append(clips)
            return {"loss": self.weight.sum()}

    def train(heard, *, told=True, workers=0, resume=None, saves=False):
        data, held_out = make(), make(epoch=PINNED)
        if isinstance(data, Native):
            datasets = data.loader(), held_out.loader()
        else:
            datasets = data.dataset, held_out.dataset
        if isinstance(data, Cuts):  # The Trainer has one collator, so it cannot hold the transform.
            datasets = [Transformed(each) for each in (data, held_out)]

        def collate(items):
            batch = items if isinstance(data, Cuts) else data.collate(items)
            return {"clips": data.hear(batch), "labels": torch.zeros(len(items))}

        arguments = TrainingArguments(
            folder,
            use_cpu=True,
            ddp_backend="gloo" if ranks > 1 else None,
            num_train_epochs=EPOCHS,
            per_device_train_batch_size=data.batch_size,
            per_device_eval_batch_size=data.batch_size,
            eval_strategy="epoch",
            save_strategy="steps" if saves else "no",
            save_steps=1,
            dataloader_num_workers=workers,
            dataloader_persistent_workers=workers > 0,
            dataloader_multiprocessing_context="fork" if workers else None,
            remove_unused_columns=told,
            report_to=[],
            disable_tqdm=True,
        )
        callbacks = [EpochCallback()] if told else []
        trainer = Trainer(Model(heard), arguments, collate, *datasets, callbacks=callbacks)
        trainer.train(resume and str(folder / f"checkpoint-{resume}"))
        trainer.accelerator.wait_for_everyone()

    def case(**options):
        return attempt(functools.partial(train, **options))

    cases = {"untold": case(told=False), "unbroken": case(saves=True)}
    if not isinstance(make(), Native):
        cases["resumed after 3: epoch"] = case(resume=3)
        cases["resumed after 4: batch"] = case(resume=4)
        cases["resumed after 4: workers"] = case(resume=4, workers=1)
    return cases


class Transformed:
    def __init__(self, cuts):
        self.cuts = cuts

    def __len__(self):
        return len(self.cuts.dataset)

    def __getitem__(self, index):
        return self.cuts.collate([self.cuts.dataset[index]])[0]


def main():
    ranks, manifest, folder = int(sys.argv[1]), *sys.argv[2:]
    warnings.simplefilter("ignore")
    logging.disable(logging.WARNING)
    make = {route: functools.partial(kind, manifest, ranks) for route, kind in KINDS.items()}
    early = {route: make[route]().loader() for route in ROUTES["lightning"]}
    results = {}
    for route, loader in early.items():
        name = f"lightning-{route}"
        results[name] = under_lightning(make[route], ranks, Path(folder, name), loader)
    # Lightning has started the other ranks, and set no RANK. Other launchers do set it.
    rank = os.environ.get("LOCAL_RANK", "0")
    if ranks > 1:
        os.environ |= {"RANK": rank, "WORLD_SIZE": str(ranks), "LOCAL_WORLD_SIZE": str(ranks)}
    for trainer, run in ("accelerate", under_accelerate), ("transformers", under_transformers):
        for route in ROUTES[trainer]:
            name = f"{trainer}-{route}"
            results[name] = run(make[route], ranks, Path(folder, name))
    Path(folder, f"{rank}.json").write_text(json.dumps(results))
    if ranks > 1:
        torch.distributed.barrier()


if __name__ == "__main__":
    main()

"""Fine-tunes one model in equal steps under each kind of augmentation, and prints one table.

python compare_augmentation.py train.jsonl test.jsonl calls.jsonl --fit-to more/ --noise noise/

docs/finetuning.md has the method. What is finished in --output is kept, so arms can be run apart.
"""

import argparse
import functools
import json
import random
import zlib
from pathlib import Path
from typing import Any

import numpy as np
import torch
import transformers

import badline
from badline.huggingface import Collator, EpochCallback
from badline.torch import ManifestDataset

ARMS = ["untuned", "none", "audiomentations", "call-train", "fitted"]
BASELINE = "none"
RATE = 16000
UNTOUCHED = {"sample_rate": RATE, "steps": []}
# No arm trains on AMR, a handset's response or the `room` step, and these hear no recorded noise.
CONDITIONS = {
    "calls": [{"name": "calls", "steps": []}],
    "test": [
        {"name": "clean", "steps": []},
        {"name": "amr-nb-4.75k", "steps": [{"type": "amr_nb", "bitrate_kbps": 4.75}]},
        {"name": "speakerphone", "steps": [{"type": "recipe", "from": "speakerphone"}]},
    ],
}

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("train", help="clean speech, with text spelled as the model writes it")
parser.add_argument("test", help="clean speech of other speakers")
parser.add_argument("calls", help="real calls with their text, to test on")
parser.add_argument("--fit-to", required=True, help="calls of other speakers; they need no text")
parser.add_argument("--noise", required=True, help="a folder of noise, for every arm that adds any")
parser.add_argument("--model", default="facebook/wav2vec2-base-960h", help="a CTC model")
parser.add_argument("--text-end", default="|", help="what the model writes after the last word")
parser.add_argument("--language", default="en")
parser.add_argument("--steps", type=int, default=2000)
parser.add_argument("--batch-size", type=int, default=16)
parser.add_argument("--accumulate", type=int, default=1, help="batches in a step")
parser.add_argument("--learning-rate", type=float, default=3e-5)
parser.add_argument("--seed", type=int, default=0, help="of training; the tests never change")
parser.add_argument("--arms", nargs="+", choices=ARMS, default=ARMS)
parser.add_argument("--workers", type=int, default=4)
parser.add_argument("--output", type=Path, default=Path("comparison"))


def files_of(corpus: str) -> list[str]:
    return sorted({clip.path for clip in badline.Clips(corpus)})


class AudiomentationsDataset(ManifestDataset):
    """The nearest that audiomentations' own transforms come to call-train, in the same shares."""

    def __init__(self, train: str, noise: str, seed: int) -> None:
        import audiomentations as am

        super().__init__(train, badline.Graph(UNTOUCHED, seed=seed))
        snr = {"min_snr_db": 5, "max_snr_db": 20, "p": 1}
        steep = {"min_rolloff": 24, "max_rolloff": 48, "p": 1}
        voice = am.AddBackgroundNoise(files_of(train), **snr)
        sound = am.AddBackgroundNoise(files_of(noise), **snr)
        telephone = am.Compose(
            [
                am.HighPassFilter(200, 300, **steep),
                am.LowPassFilter(3400, 3800, **steep),
                am.BitCrush(8, 12, p=1),
            ]
        )
        room = {"min_target_rt60": 0.2, "max_target_rt60": 0.7, "leave_length_unchanged": True}
        self._augment = am.Compose(
            [
                am.TimeStretch(0.9, 1.1, leave_length_unchanged=False, p=2 / 3),
                am.RoomSimulator(calculation_mode="rt60", max_order=12, p=0.1, **room),
                am.OneOf([voice, sound], weights=[0.4, 0.6], p=0.35),
                am.OneOf([telephone, am.Mp3Compression(8, 32, p=1)], weights=[0.4, 0.6], p=0.5),
            ]
        )

    def __getitem__(self, index: int) -> dict[str, Any]:
        item = super().__getitem__(index)
        # audiomentations draws from the global generators.
        seed = zlib.crc32(f"{self.graph.seed} {item['epoch']} {item['id']}".encode())
        random.seed(seed)
        np.random.seed(seed)
        audio = self._augment(item["audio"].numpy(), RATE)
        return item | {"audio": torch.from_numpy(np.ascontiguousarray(audio, np.float32))}


def training_set(arm: str, given: argparse.Namespace) -> ManifestDataset:
    if arm == "audiomentations":
        return AudiomentationsDataset(given.train, given.noise, given.seed)
    recipe: Any = UNTOUCHED if arm == "none" else arm
    if arm == "fitted":
        recipe = given.output / arm / "recipe.yaml"
        if not recipe.exists():
            badline.fit(given.fit_to, speech=given.train, noise=given.noise, output=recipe)
    graph = badline.Graph(recipe, seed=given.seed, noise=given.noise, speech=given.train)
    return ManifestDataset(given.train, graph)


def collate(collator: Collator, end: str, rows: list[dict[str, Any]]) -> dict[str, Any]:
    """Without its usual ending, most of a short run's loss goes to unlearning that ending."""
    return collator([row | {"text": row["text"] + end} for row in rows])


def train(arm: str, given: argparse.Namespace, saved: Path) -> None:
    transformers.set_seed(given.seed)
    processor = transformers.AutoProcessor.from_pretrained(given.model)
    # The model's own masks are augmentation too, so they are off in every arm.
    model = transformers.AutoModelForCTC.from_pretrained(given.model, apply_spec_augment=False)
    model.freeze_feature_encoder()
    dataset = training_set(arm, given)
    collator = Collator(dataset.graph, processor, masks=False)
    unfinished = saved.with_name("unfinished")
    trainer = transformers.Trainer(
        model,
        transformers.TrainingArguments(
            unfinished,
            max_steps=given.steps,
            warmup_steps=given.steps // 10,
            learning_rate=given.learning_rate,
            per_device_train_batch_size=given.batch_size,
            gradient_accumulation_steps=given.accumulate,
            dataloader_num_workers=given.workers,
            seed=given.seed,
            data_seed=given.seed,
            save_strategy="no",
            logging_steps=0.1,
        ),
        train_dataset=dataset,
        data_collator=functools.partial(collate, collator, given.text_end),
        processing_class=processor,
        callbacks=[EpochCallback()],
    )
    trainer.train()
    trainer.save_model()
    unfinished.rename(saved)


def run(arm: str, given: argparse.Namespace) -> None:
    folder = given.output / arm
    folder.mkdir(exist_ok=True)
    model = given.model if arm == "untuned" else folder / "model"
    if arm != "untuned" and not model.exists():
        train(arm, given, model)
    recognizer = badline.TransformersRecognizer(model)
    for name, conditions in CONDITIONS.items():
        badline.evaluate(
            getattr(given, name),
            recognizer,
            {"sample_rate": RATE, "conditions": conditions},
            language=given.language,
            output=folder / name,
        )


def require_other_speakers(heard: str, tested: str) -> None:
    def sources(corpus: str) -> set[str]:
        return {
            name for clip in badline.Clips(corpus) for name in (clip.speaker, clip.path) if name
        }

    if shared := sources(heard) & sources(tested):
        parser.error(f"{min(shared)} is in both {heard} and {tested}; see `badline split`")


def require_same_settings(given: argparse.Namespace) -> None:
    """Arms that were run at different times must still differ in nothing but the augmentation."""
    settings = {k: v for k, v in vars(given).items() if k not in ("arms", "workers", "output")}
    for name in ("train", "test", "calls", "fit_to", "noise"):
        rows = [(clip.id, clip.text) for clip in badline.Clips(settings[name])]
        settings[name] = f"{len(rows)} clips ({zlib.crc32(json.dumps(rows).encode()):08x})"
    path = given.output / "settings.json"
    if not path.exists():
        given.output.mkdir(parents=True, exist_ok=True)
        path.write_text(json.dumps(settings, indent=2))
    for name, earlier in json.loads(path.read_text()).items():
        if settings[name] != earlier:
            parser.error(f"{name} was {earlier} and is now {settings[name]}; give another --output")


def table(output: Path) -> str:
    """Each finished arm's WER, and its paired change from the baseline's once there is one."""
    arms = [a for a in ARMS if all((output / a / n / "report.json").exists() for n in CONDITIONS)]
    rows = {arm: [arm] for arm in arms}
    head = ["WER % (change from none: 95% interval)"]
    for name in CONDITIONS:
        reports = {arm: badline.Report.load(output / arm / name) for arm in arms}
        head += list(reports[arms[0]])
        for arm, report in reports.items():
            if arm == BASELINE or BASELINE not in arms:
                rows[arm] += [f"{100 * entry.wer:.1f}" for entry in report.conditions]
                continue
            for entry in badline.compare(reports[BASELINE], report).data["conditions"]:
                rows[arm].append(cell(entry["reports"][1]))
    lines = [head, ["---", *["--:"] * (len(head) - 1)], *rows.values()]
    return "".join(f"| {' | '.join(line)} |\n" for line in lines)


def cell(scores: dict[str, Any]) -> str:
    if scores["verdict"] == "other audio" or scores["failed"]:
        return "run it again: " + ("failed clips" if scores["failed"] else "other audio")
    low, high = (100 * bound for bound in scores["wer_change_interval"])
    return (
        f"{100 * scores['wer']:.1f} ({100 * scores['wer_change']:+.1f}: {low:+.1f} to {high:+.1f})"
    )


def main() -> None:
    given = parser.parse_args()
    require_other_speakers(given.train, given.test)
    require_other_speakers(given.fit_to, given.calls)
    require_same_settings(given)
    for arm in given.arms:
        run(arm, given)
    (given.output / "table.md").write_text(text := table(given.output))
    print(text)


if __name__ == "__main__":
    main()

"""Repeats the figures of docs/matching.md, by measures that share no code or mark with badline's.

python scripts/fit_accuracy.py recovery SPEECH [--recipes 12]
python scripts/fit_accuracy.py real SPEECH CALLS [--deals 4]

SPEECH is a folder of clean 16 kHz speech with a subfolder for each speaker, such as LibriSpeech's
train-clean-5. CALLS is a JSON Lines manifest of whole mono sides, with `speaker`.
"""

import argparse
import json
import subprocess
import tempfile
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import soundfile
from numpy.typing import NDArray
from scipy import fft, signal, stats

Array = NDArray[np.float64]
Rows = list[dict[str, Any]]


@dataclass
class Work:
    command: str
    folder: Path
    count: int = 0

    def fresh(self, suffix: str = "") -> Path:
        self.count += 1
        return self.folder / f"{self.count}{suffix}"

    def manifest(self, rows: Rows) -> Path:
        path = self.fresh(".jsonl")
        path.write_text("".join(json.dumps(row) + "\n" for row in rows))
        return path

    def run(self, *arguments: object) -> None:
        subprocess.run([self.command, *map(str, arguments)], check=True, stdout=subprocess.DEVNULL)

    def augment(self, rows: Rows, recipe: object) -> Rows:
        output = self.fresh()
        self.run("augment", self.manifest(rows), "-o", output, "--recipe", recipe)
        return read_rows(output / "manifest.jsonl")

    def fit(self, calls: Rows, speech: Rows) -> Path:
        recipe = self.fresh(".yaml")
        self.run("fit", self.manifest(calls), "--speech", self.manifest(speech), "-o", recipe)
        return recipe


def read_rows(path: Path) -> Rows:
    rows = [json.loads(line) for line in path.read_text().splitlines()]
    return [
        {**row, "audio_filepath": str(path.parent.absolute() / row["audio_filepath"])}
        for row in rows
    ]


def speech_rows(folder: Path) -> Rows:
    files = sorted(path for path in folder.rglob("*") if path.suffix in (".flac", ".wav"))
    return [
        {"audio_filepath": str(path.absolute()), "speaker": path.relative_to(folder).parts[0]}
        for path in files
    ]


def halves(rows: Rows, random: np.random.Generator, most: int = 100) -> tuple[Rows, Rows]:
    """With no speaker in both."""
    speakers = set(random.permutation(sorted({row["speaker"] for row in rows}))[::2])
    shuffled = [rows[i] for i in random.permutation(len(rows))]
    return (
        [row for row in shuffled if row["speaker"] in speakers][:most],
        [row for row in shuffled if row["speaker"] not in speakers][:most],
    )


def frames_of(samples: Array, size: int) -> Array:
    return samples[: len(samples) // size * size].reshape(-1, size)


def db(power: Any) -> Any:
    return 10 * np.log10(power + 1e-10)


def random_recipe(random: np.random.Generator) -> dict[str, Any]:
    is_narrow = random.random() < 0.7
    high_hz = random.uniform(2600, 3300) if is_narrow else random.uniform(4500, 6800)
    band = {"type": "band_pass", "low_hz": random.uniform(150, 450), "high_hz": high_hz}
    snr_db = random.uniform(0, 25)
    noise = {
        "type": "colored_noise",
        "color": str(random.choice(["white", "pink"])),
        "snr_db": {"min": snr_db - 3, "max": snr_db + 3},
    }
    steps: list[Any] = [noise, band] if random.random() < 0.5 else [band, noise]
    steps.append({"type": "level", "level_dbov": {"mean": random.uniform(-36, -24), "sd": 2}})
    if is_narrow:
        steps.append({"type": "g711", "law": str(random.choice(["mu", "a"])), "filter": False})
    if random.random() < 0.7:
        rate, burst = random.uniform(0.02, 0.12), random.uniform(1, 4)
        steps.append({"type": "packet_loss", "rate": rate, "burst": burst})
    return {"steps": steps}


def probe(clean: Rows, degraded: Rows) -> Array:
    """Level, band edges, SNR and loss, from what a recipe did to clips that are known."""
    levels, snrs, responses, losses = [], [], [], []
    for before, after in zip(clean, degraded, strict=True):
        x, y = (soundfile.read(row["audio_filepath"])[0] for row in (before, after))
        muted = np.abs(frames_of(y, 160)).max(axis=1) == 0
        power = (frames_of(x, 160) ** 2).mean(axis=1)
        active = power > power.mean() / 30
        losses.append(muted[active].mean())
        levels.append(db((frames_of(y, 160)[active & ~muted] ** 2).mean()))
        x, y = ((frames_of(each, 160) * ~muted[:, None]).ravel() for each in (x, y))
        hz, cross = signal.csd(x, y, 16000, nperseg=1024)
        own, heard = (signal.welch(each, 16000, nperseg=1024)[1] for each in (x, y))
        speech = (np.abs(cross) ** 2 / own).sum()
        snrs.append(10 * np.log10(speech / (heard.sum() - speech)))
        gain = cross.real / own
        responses.append(gain / np.median(gain[(hz > 500) & (hz < 2500)]))
    # The edges are where the response is 10 dB down, on the way out from 1 kHz.
    outside = hz[signal.medfilt(np.median(responses, axis=0), 5) < 10**-0.5]
    low, high = outside[outside < 1000].max(initial=0), outside[outside > 1000].min(initial=8000)
    return np.array([np.median(levels), low, high, np.median(snrs), 100 * np.mean(losses)])


def recovery(work: Work, speech: Rows, seeds: range) -> None:
    print("| Seed | Level, dB | Low edge, Hz | High edge, Hz | SNR, dB | Loss, % |", flush=True)
    within = []
    for seed in seeds:
        random = np.random.default_rng(seed)
        callers, own = halves(speech, random)
        hidden = work.fresh(".yaml")
        hidden.write_text(json.dumps(random_recipe(random)))
        fitted = work.fit(work.augment(callers, hidden), own)
        true, found = (probe(own, work.augment(own, recipe)) for recipe in (hidden, fitted))
        within.append(np.abs(found - true) <= [1, 100, 100, 2, max(true[4] / 5, 0.1)])
        cells = (
            f"{a:.1f} as {b:.1f}{'' if good else ', missed'}"
            for a, b, good in zip(true, found, within[-1], strict=True)
        )
        print(f"| {seed} | {' | '.join(cells)} |", flush=True)
    print(f"| On target | {' | '.join(f'{n} of {len(seeds)}' for n in np.sum(within, axis=0))} |")


def marks_of(samples: Array) -> Iterator[Array]:
    """Twelve marks of each 3 s of talk at 8 kHz."""
    frames = frames_of(samples - samples.mean(), 200)
    level = db((frames**2).mean(axis=1))
    is_loud = level > np.percentile(level, 98) - 25
    near_talk = np.convolve(is_loud, np.ones(17), "same") > 0
    frames, level, is_loud = frames[near_talk], level[near_talk], is_loud[near_talk]
    edges = np.round(700 * (np.geomspace(1.06, 6.3, 21) - 1) / 4000 * 256).astype(int)
    for start in range(0, len(frames) - 119, 120):
        part = slice(start, start + 120)
        loud = frames[part][is_loud[part]]
        spectra = np.abs(fft.rfft(loud * np.hamming(200), 512)) ** 2
        mel = db(np.add.reduceat(spectra, edges, axis=1)[:, :-1])
        long_term = spectra.mean(axis=0) / spectra.mean(axis=0).sum()
        yield np.array(
            [
                np.percentile(level[part], 90),
                np.percentile(level[part], 90) - np.percentile(level[part], 10),
                np.log(long_term @ np.arange(257)),
                np.log(np.searchsorted(long_term.cumsum(), 0.99)),
                (db(spectra[:, 16:220]).mean(axis=1) - db(spectra[:, 16:220].mean(axis=1))).mean(),
                (np.diff(np.sign(loud)) != 0).mean(),
                np.log(stats.kurtosis(loud.ravel(), fisher=False)),
                *fft.dct(mel, norm="ortho")[:, 1:6].mean(axis=0),
            ]
        )


def measure(rows: Rows) -> tuple[Array, list[str]]:
    marks, speakers = [], []
    for row in rows:
        samples, rate = soundfile.read(row["audio_filepath"])
        for each in marks_of(signal.resample_poly(samples, 8000, rate, window=("kaiser", 8))):
            marks.append(each)
            speakers.append(row["speaker"])
    return np.array(marks), speakers


def distance(a: Array, b: Array, scale: Array) -> float:
    return float(
        np.mean([stats.wasserstein_distance(x, y) for x, y in zip(a.T, b.T, strict=True)] / scale)
    )


def auc(real: tuple[Array, list[str]], made: tuple[Array, list[str]]) -> float:
    """Of logistic regression on the marks and their squares, tested on unseen speakers."""
    x = stats.zscore(np.vstack([real[0], made[0]]))
    x = np.column_stack([x, stats.zscore(x**2), np.ones(len(x))])
    y = np.arange(len(x)) < len(real[0])
    folds = np.concatenate(
        [np.unique(side[1], return_inverse=True)[1] % 3 for side in (real, made)]
    )
    areas = []
    for fold in range(3):
        seen, labels = x[folds != fold], y[folds != fold]
        balance = np.where(labels, 0.5 / labels.sum(), 0.5 / (~labels).sum())
        weights = np.zeros(x.shape[1])
        for _ in range(500):
            error = 1 / (1 + np.exp(-seen @ weights)) - labels
            weights -= 0.3 * (seen.T @ (balance * error) + 0.02 * weights)
        scores = x @ weights
        areas.append((scores[(folds == fold) & y, None] > scores[(folds == fold) & ~y]).mean())
    return float(np.mean(areas))


def real_calls(work: Work, speech: Rows, calls: Rows, deals: range) -> None:
    scale = measure(calls)[0].std(axis=0)
    figures: dict[str, list[tuple[float, float]]] = {}
    for seed in deals:
        random = np.random.default_rng(seed)
        seen, unseen = halves(calls, random, most=1000)
        own = [speech[i] for i in random.permutation(len(speech))[:150]]
        held_out = measure(unseen)
        for name, rows in {
            "The other calls": seen,
            "Clean": own,
            "`phone-line`": work.augment(own, "phone-line"),
            "`call-center`": work.augment(own, "call-center"),
            "Fitted": work.augment(own, work.fit(seen, own)),
        }.items():
            made = measure(rows)
            figure = distance(held_out[0], made[0], scale), auc(held_out, made)
            figures.setdefault(name, []).append(figure)
    between_halves = np.mean(figures["The other calls"], axis=0)[0]
    print("| | Distance, against that between halves | AUC | Its range |")
    for name, each in figures.items():
        apart, areas = np.array(each).T
        print(
            f"| {name} | {apart.mean() / between_halves:.2f}x | {areas.mean():.2f} "
            f"| {areas.min():.2f} to {areas.max():.2f} |"
        )


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("test", choices=["recovery", "real"])
    parser.add_argument("speech", type=Path)
    parser.add_argument("calls", type=Path, nargs="?")
    parser.add_argument("--recipes", "--deals", type=int, dest="count")
    parser.add_argument("--first-seed", type=int, default=0)
    parser.add_argument("--command", default="badline")
    parser.add_argument("--keep", type=Path, help="a new folder for the recipes and the audio")
    given = parser.parse_args()
    if (given.test == "real") != (given.calls is not None):
        parser.error("real takes CALLS, and recovery does not")
    seeds = range(given.first_seed, given.first_seed + (given.count or (4 if given.calls else 12)))
    with tempfile.TemporaryDirectory() as scratch:
        work = Work(given.command, (given.keep or Path(scratch)).absolute())
        work.folder.mkdir(exist_ok=True)
        if given.calls:
            real_calls(work, speech_rows(given.speech), read_rows(given.calls), seeds)
        else:
            recovery(work, speech_rows(given.speech), seeds)


if __name__ == "__main__":
    main()

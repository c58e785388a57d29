"""Writes docs/steps.md and its pictures. Run through scripts/step-reference."""

import json
import subprocess
import sys
import tempfile
import wave
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

DOCS = Path(__file__).parent.parent / "docs"
SPEECH = Path("/usr/share/pocketsphinx/test/data/librivox")
RATE = 16000
HOP = 128
WIDTH = 300

# What each picture shows. A step that is not listed runs with its defaults.
EXAMPLES = {
    "agc": "release_ms: 100, max_gain_db: 30",
    "amr_nb": "bitrate_kbps: 4.75",
    "amr_wb": "bitrate_kbps: 6.6",
    "babble": "voices: 3, snr_db: 5",
    "band_pass": "low_hz: 1000, high_hz: 3000",
    "clip": "threshold_db: -22",
    "clock_drift": "ppm: 1000",
    "colored_noise": "color: pink, snr_db: 10",
    "denoise": "strength: very_high",
    "dtmf": "keys: '159', start_s: 0.6, snr_db: 0",
    "echo": "delay_ms: 200, gain_db: -6",
    "equalizer": "max_gain_db: 15",
    "g722": "bitrate_kbps: 48",
    "g726": "bitrate_kbps: 16",
    "gain": "gain_db: -12",
    "gate": "threshold_db: -8, attack_ms: 30, hold_ms: 20",
    "handset": "response: irs",
    "hum": "frequency_hz: 50, harmonics: 30, snr_db: 5",
    "jitter": "mean_ms: 25, conceal: zero",
    "lc3": "bitrate_kbps: 16",
    "level": "level_dbov: -16",
    "mp3": "bitrate_kbps: 16",
    "msbc": "loss: {rate: 0.2, burst: 8}",
    "noise": "snr_db: 10",
    "noise_events": "per_minute: 60, duration_s: 0.2, snr_db: 0",
    "opus": "bitrate_kbps: 8",
    "overlap": "share: 0.4, snr_db: 0",
    "packet_loss": "rate: 0.15, burst: 2",
    "pad": "before_s: 0.3",
    "pitch": "semitones: 5",
    "reverb": "rt60_s: 0.7",
    "room": "rt60_s: 0.6, distance_m: 2",
    "shift": "shift_ms: 300",
    "speed": "factor: 1.3",
    "tempo": "factor: 1.3",
    "vorbis": "quality: -1",
}

OPENING = """\
# Steps

[Recipes](recipes.md) says how steps are combined, and how a value becomes a range or a choice.
`badline steps NAME` prints an entry of this page, which `scripts/step-reference` writes.

Each picture has a clip on the left, and on the right what the example makes of it: the waveform,
and under it 0 to 8 kHz over 70 dB. The speech is a public-domain LibriVox reading, from CMU
PocketSphinx's test data.
"""
NETWORK = """\
## Network

Every codec takes these too. [Calls](calls.md#loss-and-jitter) has the models behind them.
"""


def example(name: str) -> str:
    return "{" + ", ".join(filter(None, [f"type: {name}", EXAMPLES.get(name)])) + "}"


def is_network(parameter: dict[str, str]) -> bool:
    return parameter["name"].split(".")[0] in ("loss", "jitter")


def table(parameters: list[dict[str, str]]) -> str:
    rows = ["| Parameter | Allowed | Default | Meaning |", "|---|---|---|---|"]
    for each in parameters:
        default = each["use"].removeprefix("default ")
        shown = default if default == each["use"] else f"`{default}`"
        rows.append(f"| `{each['name']}` | {each['allowed']} | {shown} | {each['help']} |")
    return "\n".join(rows) + "\n"


def page(steps: list[dict[str, Any]]) -> str:
    parts = [OPENING, ", ".join(f"[{step['name']}](#{step['name']})" for step in steps) + "\n"]
    network: list[dict[str, str]] = []
    for step in steps:
        name = step["name"]
        summary = step["summary"]
        own = [each for each in step["parameters"] if not is_network(each)]
        if len(own) < len(step["parameters"]):
            network = [each for each in step["parameters"] if is_network(each)]
            summary += " Takes [`loss` and `jitter`](#network)."
        parts += [f"## {name}\n", summary + "\n", *([table(own)] if own else [])]
        parts += [f"`{example(name)}`\n", f"![A clip before and after {name}](steps/{name}.png)\n"]
    return "\n".join([*parts, NETWORK, table(network)])


def read_wav(path: Path) -> NDArray[np.float64]:
    with wave.open(str(path)) as file:
        pcm = np.frombuffer(file.readframes(file.getnframes()), "<i2")
    return pcm.astype(np.float64) / 32768


def write_wav(path: Path, samples: NDArray[np.float64]) -> None:
    with wave.open(str(path), "wb") as file:
        file.setparams((1, 2, RATE, 0, "NONE", ""))
        file.writeframes(np.round(samples * 32768).astype("<i2").tobytes())


def panel(samples: NDArray[np.float64]) -> NDArray[np.float64]:
    """Ink from 0 to 1: a waveform over a spectrogram, to the same scales for every clip."""
    padded = np.pad(samples, (128, WIDTH * HOP + 384))
    frames = np.lib.stride_tricks.sliding_window_view(padded, 384)[::HOP][:WIDTH]
    power = np.abs(np.fft.rfft(frames * np.hanning(384))[:, :192]) ** 2
    level_db = 10 * np.log10(power.reshape(WIDTH, 96, 2).mean(axis=2) + 1e-12)
    heights = np.linspace(0.6, -0.6, 33)[:, None]
    hops = frames[:, 128:256]
    waveform = (heights <= hops.max(axis=1) + 0.01) & (heights >= hops.min(axis=1) - 0.01)
    return np.vstack(
        [0.7 * waveform, np.zeros((3, WIDTH)), np.clip(level_db.T[::-1] / 70 + 0.7, 0, 1)]
    )


def write_picture(path: Path, before: NDArray[np.float64], after: NDArray[np.float64]) -> None:
    from PIL import Image

    left = panel(before)
    ink = np.hstack([left, np.zeros((len(left), 8)), panel(after)])
    # Eight shades keep a picture small.
    picture = Image.fromarray(np.round(ink * 7).astype(np.uint8))
    picture.putpalette(np.linspace((255, 255, 255), (10, 30, 80), 8).astype(np.uint8).tobytes())
    picture.save(path, optimize=True, bits=4)


def write_pictures(command: str, names: list[str], scratch: Path) -> None:
    first, *others = sorted(SPEECH.glob("*.wav"))
    clip = read_wav(first)[: 2 * RATE]
    write_wav(scratch / "clip.wav", clip)
    time_s = np.arange(4 * RATE) / RATE
    siren = np.sin(2 * np.pi * 2500 * time_s + 300 * np.sin(2 * np.pi * 2 * time_s))
    write_wav(
        scratch / "noise.wav", 0.1 * siren + np.random.default_rng(0).normal(0, 0.03, 4 * RATE)
    )
    (scratch / "talkers").mkdir()
    for other in others:
        (scratch / "talkers" / other.name).symlink_to(other)

    folder = DOCS / "steps"
    folder.mkdir(exist_ok=True)
    for old in folder.glob("*.png"):
        old.unlink()
    arguments = ["clip.wav", "-o", "out.wav", "--recipe", "step.yaml"]
    banks = dict.fromkeys(["noise", "noise_events"], ("--noise", "noise.wav"))
    banks |= dict.fromkeys(["babble", "overlap"], ("--speech", "talkers"))
    for name in names:
        (scratch / "step.yaml").write_text(f"steps: [{example(name)}]")
        subprocess.run(
            [command, "augment", *arguments, *banks.get(name, ())],
            cwd=scratch,
            stdout=subprocess.DEVNULL,
            check=True,
        )
        write_picture(folder / f"{name}.png", clip, read_wav(scratch / "out.wav"))


def main() -> None:
    command = str(Path(sys.argv[1]).resolve())
    steps = json.loads(subprocess.check_output([command, "steps", "--json"]))
    with tempfile.TemporaryDirectory() as scratch:
        write_pictures(command, [step["name"] for step in steps], Path(scratch))
    (DOCS / "steps.md").write_text(page(steps))


if __name__ == "__main__":
    main()

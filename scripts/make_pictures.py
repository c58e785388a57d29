"""Writes the pictures in docs/. Run through scripts/pictures."""

import json
import re
import subprocess
import sys
from pathlib import Path
from typing import Any

import matplotlib.pyplot as plt
import numpy as np
from PIL import Image, ImageChops

import badline

ROOT = Path(__file__).resolve().parent.parent
WORK = ROOT / "build/pictures"


def screenshot(html: str, width: int) -> Image.Image:
    page, shot = WORK / "page.html", WORK / "page.png"
    page.write_text(html)
    # Chromium's sandbox does not start as root, and the page is badline's own.
    options = ["--headless", "--no-sandbox", "--disable-background-networking", "--hide-scrollbars"]
    size = f"--window-size={width},2000"
    subprocess.run(["chromium", *options, size, f"--screenshot={shot}", page.as_uri()], check=True)
    picture = Image.open(shot).convert("RGB")
    ink = ImageChops.difference(picture, Image.new("RGB", picture.size, "white")).getbbox()
    return picture.crop((0, 0, width, ink[3] + 16))


def report(data: Path) -> None:
    """The top of report.html and the first clip of clips.html, for one clip of each speaker."""
    manifest = data / "speech/test.jsonl"
    rows = [json.loads(line) for line in manifest.read_text().splitlines()]
    rows.sort(key=lambda row: -abs(row["duration"] - 7))
    nearest = {row["speaker"]: json.dumps(row) + "\n" for row in rows}
    (WORK / "test.jsonl").write_text("".join(nearest.values()))
    badline.evaluate(
        badline.Clips(WORK / "test.jsonl", audio_root=manifest.parent),
        badline.TransformersRecognizer("openai/whisper-tiny", language="en"),
        conditions="phone-table",
        whisper_english=True,
        output=WORK / "results",
    )
    top = (WORK / "results/report.html").read_text().partition("</svg>")[0] + "</svg>"
    clips = (WORK / "results/clips.html").read_text()
    parts = re.search(r"(<style>.*?</style>).*?<h1>(.*?)</h1>(.*?</section>)", clips, re.DOTALL)
    assert parts
    picture = screenshot(f"{top}{parts[1]}<h2>{parts[2]}</h2>{parts[3]}", 1180)
    picture.save(ROOT / "docs/report.png", optimize=True)


def printed(*arguments: str | Path) -> Any:
    return json.loads(subprocess.check_output(["badline", *arguments, "--json"]))


def draw_spectrogram(axes: Any, audio: Any) -> None:
    """Of 16 kHz audio, with every clip brought to the same level."""
    audio = audio[:64000] * 0.08 / audio[:64000].std()
    frames = np.lib.stride_tricks.sliding_window_view(audio, 400)[::80]
    power_db = 20 * np.log10(np.abs(np.fft.rfft(frames * np.hanning(400), 512)) + 1e-9)
    scale = {"vmin": -70, "vmax": 20, "extent": (0, 4, 0, 8), "origin": "lower"}
    axes.imshow(power_db.T, aspect="auto", cmap="magma", **scale)
    axes.set_xticks([])
    axes.set_yticks([0, 4, 8], ["0", "4", "8 kHz"])


def match(data: Path) -> None:
    """Clean speech, real calls, and the speech through a recipe that is fitted to the calls."""
    calls, speech = data / "calls/harper-valley/sides.jsonl", data / "speech/test.jsonl"
    recipe, matched = WORK / "calls.yaml", WORK / "matched"
    recipe.unlink(missing_ok=True)
    printed("fit", calls, "--speech", speech, "-o", recipe)
    augment = ["badline", "augment", speech, "-o", matched, "--recipe", recipe, "--overwrite"]
    subprocess.run(list(map(str, augment)), check=True)
    real, clean, fitted = printed("profile", calls, speech, matched / "manifest.jsonl")["inputs"]

    segments = badline.Clips(calls.with_name("manifest.jsonl"))
    longest = max((segments.load(i) for i in range(len(segments))), key=lambda clip: len(clip[0]))
    columns = [
        ("Clean speech", "#6b7280", clean, badline.Clips(speech).load(0)),
        ("Real calls", "#d9730d", real, longest),
        (
            "Clean speech, fitted to the calls",
            "#2563c9",
            fitted,
            badline.Clips(matched / "manifest.jsonl").load(0),
        ),
    ]
    marks = {
        "high_edge_hz": "Highest frequency, Hz",
        "pause_depth_db": "Speech above pauses, dB",
        "band_120_db": "Bass, dB",
    }
    figure, axes = plt.subplots(2, 3, figsize=(11, 3.3), height_ratios=(2, 1), layout="constrained")
    for row, (title, color, profile, (audio, rate)) in enumerate(columns):
        draw_spectrogram(axes[0, row], badline.resample(audio, rate, 16000))
        axes[0, row].set_title(title, color=color, weight="bold", size=11)
        for panel, name in zip(axes[1], marks, strict=True):
            mark = profile["marks"][name]
            panel.plot([mark["p5"], mark["p95"]], [-row, -row], color=color, linewidth=3)
            panel.plot(mark["median"], -row, "o", color=color, markersize=8)
    for panel, label in zip(axes[1], marks.values(), strict=True):
        panel.set(xlabel=label, ylim=(-2.6, 0.6), yticks=[])
        panel.spines[["left", "right", "top"]].set_visible(False)
    axes[1, 0].set_yticks([0, -1, -2], ["clean", "calls", "fitted"])
    axes[1, 0].tick_params(left=False)
    figure.savefig(ROOT / "docs/match.png", dpi=110)


def main() -> None:
    WORK.mkdir(parents=True, exist_ok=True)
    makers = {"match": match, "report": report}
    for name in sys.argv[2:] or makers:
        makers[name](Path(sys.argv[1]))


if __name__ == "__main__":
    main()

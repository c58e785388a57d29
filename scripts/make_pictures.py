"""Writes the pictures in docs/. Run through scripts/pictures."""

import json
import re
import subprocess
import sys
from pathlib import Path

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


def main() -> None:
    WORK.mkdir(parents=True, exist_ok=True)
    makers = {"report": report}
    for name in sys.argv[2:] or makers:
        makers[name](Path(sys.argv[1]))


if __name__ == "__main__":
    main()

"""How people do the work of the corpus tools and the harness without badline.

Each takes the input and a folder for what it writes. Most do less: they check nothing, keep no
traces, and give no intervals.
"""

import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import jiwer
import lhotse
import librosa
import pandas as pd
import soundfile
from lhotse.workflows.meeting_simulation import ConversationalMeetingSimulator

from benchmarks import peers
from benchmarks.harness import RATE, Samples

ANSWER = "the same few words"


def rows_of(manifest: Path) -> list[dict[str, Any]]:
    with manifest.open() as file:
        return [json.loads(line) for line in file]


def clips_of(manifest: Path) -> Iterator[tuple[dict[str, Any], Samples]]:
    for row in rows_of(manifest):
        frames, start = (round(row[name] * RATE) for name in ("duration", "offset"))
        yield row, soundfile.read(row["audio_filepath"], frames, start, dtype="float32")[0]


def augment(manifest: Path, folder: Path) -> None:
    for row, samples in clips_of(manifest):
        soundfile.write(folder / f"{row['id']}.wav", peers.phone_line(samples), RATE)


def dialogue(manifest: Path, folder: Path) -> None:
    rows = rows_of(manifest)
    files = {path: lhotse.Recording.from_file(path) for path in {r["audio_filepath"] for r in rows}}
    cuts = []
    for row in rows:
        name, seconds, recording = row["id"], row["duration"], files[row["audio_filepath"]]
        said = lhotse.SupervisionSegment(name, recording.id, 0, seconds, speaker=row["speaker"])
        cuts.append(lhotse.MonoCut(name, row["offset"], seconds, 0, [said], recording=recording))
    for cut in ConversationalMeetingSimulator().simulate(
        lhotse.CutSet(cuts), num_repeats=1, num_speakers_per_meeting=2, max_duration_per_speaker=15
    ):
        soundfile.write(folder / f"{cut.id}.wav", cut.load_audio()[0], RATE)


def evaluate(manifest: Path, rt60s: list[float]) -> None:
    said = []
    for row, samples in clips_of(manifest):
        said.append(row["text"])
        for rt60_s in rt60s:
            peers.convolve(samples, peers.room(rt60_s))
    for _ in range(len(rt60s) + 1):
        jiwer.wer(said, [ANSWER] * len(said))
        jiwer.cer(said, [ANSWER] * len(said))


def filter_clips(manifest: Path, folder: Path) -> None:
    rows = [{**row, "cer": jiwer.cer(row["text"], ANSWER)} for row, _ in clips_of(manifest)]
    (folder / "rows.jsonl").write_text("".join(json.dumps(row) + "\n" for row in rows))


def count_samples(manifest: Path, _: Path) -> int:
    return sum(len(samples) for _, samples in clips_of(manifest))


def score(manifest: Path, _: Path) -> None:
    rows = rows_of(manifest)
    said, heard = ([row[name] for row in rows] for name in ("text", "pred_text"))
    jiwer.wer(said, heard)
    jiwer.cer(said, heard)


def write_table(table: Any, path: Path) -> None:
    table.to_json(path, orient="records", lines=True)


def convert(manifest: Path, folder: Path) -> None:
    write_table(pd.read_json(manifest, lines=True), folder / "all.jsonl")


def split_table(table: Any, speaker: str, folder: Path) -> None:
    parts = (pd.util.hash_pandas_object(table[speaker], index=False) % 10).clip(upper=2)
    for number, part in table.groupby(parts):
        write_table(part, folder / f"{number}.jsonl")


def split(manifest: Path, folder: Path) -> None:
    split_table(pd.read_json(manifest, lines=True), "speaker", folder)


def split_common_voice(table: Path, folder: Path) -> None:
    rows, lengths = (pd.read_table(f) for f in (table, table.with_name("clip_durations.tsv")))
    split_table(rows.merge(lengths, left_on="path", right_on="clip"), "client_id", folder)


def sample(manifest: Path, folder: Path) -> None:
    table = pd.read_json(manifest, lines=True)
    write_table(table.groupby("domain").sample(3), folder / "some.jsonl")


def stats(manifest: Path, _: Path) -> object:
    table = pd.read_json(manifest, lines=True)
    return table.duration.sum(), table.speaker.nunique(), table.text.str.split().str.len().sum()


def find_pauses(file: Path, _: Path) -> object:
    return librosa.effects.split(soundfile.read(file, dtype="float32")[0])

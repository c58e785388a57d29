"""Reading, splitting and sampling a manifest of a million cuts, beside Lhotse on the same file.

Each side is a fresh process that reads the file, does the work and writes the result. badline gets
one core in that comparison, as Lhotse does. BADLINE_BENCHMARK_ROWS sets another number of rows.
"""

import hashlib
import json
import os
import random
import subprocess
import sys
from collections.abc import Iterator
from contextlib import ExitStack
from pathlib import Path

from benchmarks.harness import Bench, Row, best_time, one_core
from benchmarks.tool_peers import split_common_voice

MAX_SECONDS = 10
MAX_MEBIBYTES = 1229
WORDS = ["the", "of", "and", "that", "was", "with", "you", "little", "before", "nothing", "said"]

# Each prints the time of its work alone, as importing Lhotse takes seconds. It has no tool for
# either job, so these are what its users write: far less than badline does.
LHOTSE = """
import random, sys, time
from lhotse import CutSet, load_manifest
start = time.perf_counter()
cuts = load_manifest(sys.argv[1])
{}
print(time.perf_counter() - start)
"""
LHOTSE_WORK = {
    "read": "",
    "split": """
speakers = sorted(cuts.speakers)
random.Random(0).shuffle(speakers)
part_of = {speaker: min(2, i * 10 // len(speakers)) for i, speaker in enumerate(speakers)}
parts = [[], [], []]
for cut in cuts:
    parts[part_of[cut.supervisions[0].speaker]].append(cut)
for i, part in enumerate(parts):
    CutSet.from_cuts(part).to_file(f"{sys.argv[2]}/part-{i}.jsonl")
""",
    "sample": """
strata = {}
for cut in cuts:
    strata.setdefault((cut.domain, cut.supervisions[0].gender), []).append(cut)
chosen = [cut for part in strata.values() for cut in random.sample(part, 1400 // len(strata))]
CutSet.from_cuts(chosen).to_file(f"{sys.argv[2]}/sample.jsonl")
""",
}


def write_corpus(folder: Path, rows: int) -> tuple[Path, Path]:
    """The same clips in no order, as a NeMo manifest and as Lhotse cuts."""
    rng = random.Random(0)
    texts = [" ".join(rng.choices(WORDS, k=rng.randint(8, 50))) for _ in range(1000)]
    nemo, cuts = folder / "nemo.jsonl", folder / "cuts.jsonl"
    with nemo.open("w") as nemo_file, cuts.open("w") as cuts_file:
        for i in range(rows):
            speaker, samples = rng.randrange(5000), rng.randrange(16000, 256000, 16)
            name, domain = f"{speaker}-{i:07}", f"domain-{speaker % 7}"
            path = f"/data/corpus/train/{speaker}/{name}.flac"
            span = {"id": name, "duration": samples / 16000}
            labels = {"text": texts[i % 1000], "speaker": str(speaker), "gender": "mf"[speaker % 2]}
            row = {**span, "audio_filepath": path, **labels, "domain": domain}
            nemo_file.write(json.dumps(row) + "\n")
            sources = [{"type": "file", "channels": [0], "source": path}]
            cut = {
                **span,
                "start": 0,
                "channel": 0,
                "supervisions": [
                    {**span, "recording_id": name, "start": 0, "channel": 0, **labels}
                ],
                "recording": {
                    **span,
                    "sources": sources,
                    "sampling_rate": 16000,
                    "num_samples": samples,
                },
                "custom": {"domain": domain},
                "type": "MonoCut",
            }
            cuts_file.write(json.dumps(cut) + "\n")
    return nemo, cuts


def write_kaldi(folder: Path, rows: int) -> Path:
    """Sorted, as Kaldi requires, with 50 segments to a recording."""
    rng = random.Random(0)
    texts = [" ".join(rng.choices(WORDS, k=rng.randint(8, 50))) for _ in range(1000)]
    folder.mkdir()
    with ExitStack() as stack:
        names = ("wav.scp", "segments", "text", "utt2spk", "utt2dur")
        audio, *tables = (stack.enter_context((folder / name).open("w")) for name in names)
        for i in range(rows):
            speaker, start, seconds = f"spk{i // 200:05}", i % 50 * 16, 1 + i * 31 % 1400 / 100
            recording = f"{speaker}-rec{i // 50:06}"
            if start == 0:
                audio.write(f"{recording} /data/corpus/train/{recording}.wav\n")
            segment = f"{recording} {start} {start + seconds:.2f}"
            values = (segment, texts[i % 1000], speaker, f"{seconds:.2f}")
            for table, value in zip(tables, values, strict=True):
                table.write(f"{recording}-{i % 50:04} {value}\n")
    return folder


def write_common_voice(folder: Path, rows: int) -> Path:
    """With a release's 13 columns and its hashes for speakers and sentences."""
    rng = random.Random(0)
    texts = [" ".join(rng.choices(WORDS, k=rng.randint(6, 16))) for _ in range(1000)]
    folder.mkdir()
    path = folder / "validated.tsv"
    with path.open("w") as table, (folder / "clip_durations.tsv").open("w") as lengths:
        table.write(
            "client_id\tpath\tsentence_id\tsentence\tsentence_domain\tup_votes\tdown_votes\t"
            "age\tgender\taccents\tvariant\tlocale\tsegment\n"
        )
        lengths.write("clip\tduration[ms]\n")
        for i in range(rows):
            client = hashlib.sha512(b"%d" % (i // 50)).hexdigest()
            sentence = hashlib.sha256(b"%d" % (i % 1000)).hexdigest()
            gender = ("male_masculine", "female_feminine")[i // 50 % 2]
            table.write(
                f"{client}\tcommon_voice_en_{17_000_000 + i * 7919 % rows}.mp3\t{sentence}\t"
                f"{texts[i % 1000]}\t\t2\t0\ttwenties\t{gender}\tUnited States English\t\ten\t\n"
            )
            lengths.write(f"common_voice_en_{17_000_000 + i}.mp3\t{2000 + i * 31 % 8000}\n")
    return path


def run_badline(bench: Bench, job: str, manifest: Path) -> tuple[float, float]:
    """The seconds and the peak mebibytes of the whole command."""
    sample: list[str | Path] = ["sample", manifest, "-o", bench.scratch / "sample.jsonl"]
    arguments: dict[str, list[str | Path]] = {
        # The least that a command does with a manifest that it has read whole.
        "read": [*sample, "--clips", "1"],
        "split": ["split", manifest, "-o", bench.scratch / "split"],
        "sample": [*sample, "--clips", "1400", "--by", "domain,gender"],
    }
    if job == "split" and manifest.name == "cuts.jsonl":
        arguments[job] += ["--manifest-format", "lhotse"]
    return bench.program(bench.command, *arguments[job], at_least=1, fresh=bench.scratch / "split")


def run(bench: Bench) -> Iterator[Row]:
    rows = int(os.environ.get("BADLINE_BENCHMARK_ROWS", 1_000_000))
    nemo, cuts = write_corpus(bench.scratch, rows)

    def beside_limits(job: str, name: str, manifest: Path) -> Iterator[Row]:
        seconds, mebibytes = run_badline(bench, job, manifest)
        label = f"{job} {rows:,} {name}"
        yield Row(label, seconds, "the limit", MAX_SECONDS, 1, "s")
        yield Row(f"{label}, memory", mebibytes, "the limit", MAX_MEBIBYTES, 1, "MiB")

    yield from beside_limits("split", "Kaldi rows", write_kaldi(bench.scratch / "kaldi", rows))
    table = write_common_voice(bench.scratch / "common-voice", rows)
    yield from beside_limits("split", "Common Voice rows", table)
    with one_core():
        ours, _ = run_badline(bench, "split", table)
        peer = best_time(lambda: split_common_voice(table, bench.scratch / "split"), at_least=1)
    yield Row(f"split {rows:,} Common Voice rows, one core", ours, "pandas", peer, 2, "s")
    for job, work in LHOTSE_WORK.items():
        yield from beside_limits(job, "NeMo rows", nemo)
        yield from beside_limits(job, "Lhotse cuts", cuts)
        with one_core():
            ours, _ = run_badline(bench, job, cuts)
        script = [sys.executable, "-c", LHOTSE.format(work), str(cuts), str(bench.scratch)]
        peer = float(subprocess.run(script, stdout=subprocess.PIPE, check=True).stdout)
        yield Row(f"{job} {rows:,} Lhotse cuts, one core", ours, "Lhotse", peer, 5, "s")

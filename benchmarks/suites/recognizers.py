"""What the harness adds to a recognizer's own time: a slow server's, and a local model's."""

import json
import threading
import time
from collections.abc import Iterator
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import badline
from benchmarks.harness import Bench, Row, empty_folder, over_floor

SECONDS = [5]


class SlowHandler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def do_POST(self) -> None:
        self.rfile.read(int(self.headers["Content-Length"]))
        time.sleep(0.2)
        answer = b'{"text": "a"}'
        self.send_response(200)
        self.send_header("Content-Length", str(len(answer)))
        self.end_headers()
        self.wfile.write(answer)

    def log_message(self, format: str, *arguments: object) -> None:
        pass


class SlowServer(ThreadingHTTPServer):
    request_queue_size = 64


def manifest_of(bench: Bench, count: int) -> Path:
    files = sorted(bench.clips(bench.seconds[0], count=count).iterdir())
    manifest = bench.scratch / f"recognizers-{count}.jsonl"
    rows = ({"audio_filepath": str(file), "text": "a b"} for file in files)
    manifest.write_text("".join(json.dumps(row) + "\n" for row in rows))
    return manifest


def server_row(bench: Bench) -> Row:
    conditions = bench.scratch / "line.yaml"
    conditions.write_text("conditions: [{name: g711, steps: [{type: g711}]}]")
    out = bench.scratch / "results"

    def per_clip_ms(concurrency: int, rounds: int) -> float:
        seconds, _ = bench.program(
            *(bench.command, "eval", manifest_of(bench, concurrency * rounds), "-o", out),
            *("--conditions", conditions, "--concurrency", concurrency, "--worst-clips", 0),
            *("--recognizer", f"openai:http://127.0.0.1:{server.server_port}"),
            *("--model", "slow", "--model-id", "slow"),
            at_least=1,
            fresh=out,
        )
        return 1e3 * seconds / (concurrency * rounds)

    with SlowServer(("127.0.0.1", 0), SlowHandler) as server:
        threading.Thread(target=server.serve_forever).start()
        try:
            many, one = per_clip_ms(32, 50), per_clip_ms(1, 50)
        finally:
            server.shutdown()
    return Row(
        "A clip, with 32 in flight to a server of 200 ms", many, "one in flight", one, 30, "ms"
    )


def model_row(bench: Bench) -> Row:
    whisper = badline.TransformersRecognizer("openai/whisper-base", language="en")
    manifest, out = manifest_of(bench, 24), empty_folder(bench.scratch / "results")
    start = time.perf_counter()
    report = badline.evaluate(manifest, whisper, output=out)
    whole = time.perf_counter() - start
    inside = sum(
        each["real_time_factor"] * each["duration_s"] for each in report.data["conditions"]
    )
    return Row(
        "Whisper base's phone table of 24 clips",
        whole,
        "the model alone",
        inside,
        over_floor(0.03),
        "s",
    )


def run(bench: Bench) -> Iterator[Row]:
    yield server_row(bench)
    yield model_row(bench)

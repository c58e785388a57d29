"""`openai:URL`, against a stand-in with faults and against a real server, both on the loopback."""

import contextlib
import email
import io
import json
import os
import signal
import socket
import subprocess
import sys
import threading
import time
import wave
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pytest
from conftest import RATE, read_rows, voice, write_rows

import badline

KEY = "sk-made-up-for-this-test"
CLEAN = {"conditions": [{"name": "clean", "steps": []}]}
FINE = (200, {"text": "this is"})


class Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def do_POST(self):
        body = self.rfile.read(int(self.headers["Content-Length"]))
        form = email.message_from_bytes(
            f"Content-Type: {self.headers['Content-Type']}\r\n\r\n".encode() + body
        )
        request = {
            part.get_param("name", header="Content-Disposition"): part.get_payload(decode=True)
            for part in form.get_payload()
        }
        with wave.open(io.BytesIO(request.pop("file"))) as audio:
            request |= {"rate": audio.getframerate(), "frames": audio.getnframes()}
        request |= {"path": self.path, "key": self.headers["Authorization"], "bytes": len(body)}
        with self.server.lock:
            self.server.requests.append(request | {"at": time.monotonic()})
            number = len(self.server.requests)
        status, answer, *headers = self.server.answer(number)
        if status is None:
            self.close_connection = True
            return
        text = json.dumps(answer).encode()
        self.send_response(status)
        for name, value in [*headers, ("Content-Length", len(text))]:
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(text)

    def log_message(self, *_):
        pass


@pytest.fixture
def server(monkeypatch):
    monkeypatch.setenv("BADLINE_API_KEY", KEY)
    monkeypatch.setattr(ThreadingHTTPServer, "request_queue_size", 64)
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as stand_in:
        stand_in.requests, stand_in.lock, stand_in.answer = [], threading.Lock(), lambda _: FINE
        stand_in.ended = threading.Event()
        stand_in.name = f"openai:http://127.0.0.1:{stand_in.server_port}"
        threading.Thread(target=stand_in.serve_forever, args=(0.01,)).start()
        yield stand_in
        stand_in.ended.set()
        stand_in.shutdown()


@pytest.fixture
def one_clip(tmp_path):
    badline.save(tmp_path / "a.wav", voice(0), RATE)
    return write_rows(tmp_path / "a.jsonl", [{"audio_filepath": "a.wav", "text": "this is"}])


def run(server, manifest, conditions=CLEAN, **options):
    return badline.evaluate(manifest, server.name, conditions, model="m", **options)


def test_keeps_as_many_requests_in_flight_as_asked(server, manifest, tmp_path):
    together, room = threading.Barrier(8), threading.Semaphore(8)

    def answer(number):
        if not room.acquire(blocking=False):
            return 400, {"error": "a ninth at once"}
        if number <= 16:
            together.wait(30)
        room.release()
        return FINE

    server.answer = answer
    options = {"concurrency": 8, "threads": 1, "language": "en-GB", "output": tmp_path}
    report = run(server, manifest, model_id="v1", **options)
    assert (report["clean"].wer, report["clean"].failed) == (0.5, 0)
    assert "libcurl" in report.data["recognizer"]["versions"]
    sent = {"model": b"m", "language": b"en", "path": "/v1/audio/transcriptions"}
    assert (sent | {"key": f"Bearer {KEY}"}).items() <= server.requests[0].items()
    run(server, manifest, model_id="v1", **options)
    assert len(server.requests) == 23


def test_tries_again_when_told_to_wait_and_leaves_the_wait_out_of_latency(server, one_clip):
    server.answer = lambda number: (429, {}, ("Retry-After", "2")) if number == 1 else FINE
    report = run(server, one_clip)
    waited = server.requests[1]["at"] - server.requests[0]["at"]
    assert report["clean"].wer == 0
    assert report["clean"].latency_p95_s < 2 <= waited


@pytest.mark.parametrize("fault", ["500", "dropped", "hung"])
def test_tries_again_after_a_fault(server, one_clip, fault):
    def answer(number):
        if number == 1 and fault == "hung":
            server.ended.wait()
        return FINE if number > 1 else (500 if fault == "500" else None, {})

    server.answer = answer
    assert run(server, one_clip, timeout_s=1)["clean"].wer == 0


@pytest.mark.parametrize(
    ("answer", "cause", "requests"),
    [
        ((503, {"error": {"message": f"busy, {KEY}"}}), r"HTTP 503: busy, \[key\]", 2),
        ((400, {"error": f"no quota for {KEY[:12]}...{KEY[-9:]}"}), r"for \[key\]...\[key\]", 1),
        ((200, {"text": "", "error": "out of memory"}), "with an error: out of memory", 1),
        ((400, {"detail": "too short"}), "HTTP 400: too short", 1),
        ((413, {}), "Lower .*max.upload.mb", 1),
        ((200, {"result": KEY}), "has no 'text'", 1),
    ],
)
def test_a_clip_fails_with_the_cause_and_without_the_key(
    server, one_clip, tmp_path, answer, cause, requests
):
    server.answer = lambda _: answer
    with pytest.warns(UserWarning, match=cause):
        assert run(server, one_clip, retries=1, output=tmp_path / "out")["clean"].wer == 1
    assert len(server.requests) == requests
    assert not any(KEY[:8].encode() in file.read_bytes() for file in (tmp_path / "out").iterdir())


@pytest.mark.parametrize(
    ("answer", "cause"),
    [
        ((401, {"error": f"bad key {KEY[:12]}"}), "refused the key in BADLINE_API_KEY"),
        ((307, {}, ("Location", "/elsewhere")), "redirects"),
        ((404, {"detail": "no such model"}), "no such model. Check the URL"),
        ((429, {}, ("Retry-After", "86400")), "asks for a wait of 86400 s"),
    ],
)
def test_stops_at_once_where_no_clip_could_pass(server, manifest, answer, cause):
    server.answer = lambda _: answer
    with pytest.raises(badline.UsageError, match=cause) as raised:
        run(server, manifest, concurrency=1)
    assert len(server.requests) == 1
    assert KEY[:12] not in str(raised.value)


@pytest.mark.parametrize(
    ("key", "heard", "kept"),
    [
        ("whatever", "whatever you say", "whatever you say"),
        ("sk-no-key-required", "as required", "as required"),
        (KEY, f"Bearer {KEY}", "Bearer [key]"),
    ],
)
def test_a_key_that_is_a_word_changes_no_transcript(
    server, one_clip, tmp_path, monkeypatch, key, heard, kept
):
    monkeypatch.setenv("BADLINE_API_KEY", key)
    server.answer = lambda _: (200, {"text": heard, "error": None})
    run(server, one_clip, output=tmp_path / "out")
    assert read_rows(tmp_path / "out/hypotheses.jsonl")[0]["pred_text"] == kept


def test_refuses_what_cannot_work(server, one_clip, monkeypatch):
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        address = f"127.0.0.1:{deaf.getsockname()[1]}"
        for url, cause in [
            (f"http://{address}", "cannot reach"),
            (address, "starts with http"),
            (f"file://{one_clip}", "starts with http"),
            (f"http://me:secret@{address}", "put the key in BADLINE_API_KEY"),
        ]:
            with pytest.raises(badline.UsageError, match=cause):
                badline.evaluate(one_clip, f"openai:{url}", CLEAN, model="m")
    with pytest.raises(badline.UsageError, match="a server needs"):
        badline.evaluate(one_clip, server.name, CLEAN)
    monkeypatch.setenv("BADLINE_API_KEY", "two\nlines")
    with pytest.raises(badline.UsageError, match="a line end"):
        run(server, one_clip)
    assert not server.requests


def test_ctrl_c_stops_a_long_wait(server, one_clip):
    def answer(_):
        os.kill(os.getpid(), signal.SIGINT)
        return 429, {}, ("Retry-After", "500")

    server.answer = answer
    signal.signal(signal.SIGINT, signal.default_int_handler)  # A background job ignores it.
    with pytest.raises(KeyboardInterrupt):
        run(server, one_clip)
    assert len(server.requests) == 1


def test_sends_each_condition_at_its_rate_and_within_the_upload_limit(server, one_clip):
    phone = {"name": "phone", "sample_rate": 8000, "steps": [{"type": "g711"}]}
    both = {"conditions": [*CLEAN["conditions"], phone]}
    run(server, one_clip, both)
    assert sorted(request["rate"] for request in server.requests) == [8000, 16000]
    server.requests.clear()
    badline.save(one_clip.with_suffix(".wav"), voice(0, 70), RATE)
    run(server, one_clip, sample_rate=8000, max_duration_s=0, max_upload_mb=0.5)
    assert max(request["bytes"] for request in server.requests) <= 500_000
    assert sum(request["frames"] for request in server.requests) == 70 * 8000


def test_a_real_server_transcribes_real_speech(tmp_path):
    pytest.importorskip("fastapi")
    from huggingface_hub import snapshot_download

    model = snapshot_download(
        "openai/whisper-tiny", allow_patterns=["*.json", "*.txt", "*.safetensors"]
    )
    with socket.socket() as free:
        free.bind(("127.0.0.1", 0))
        port = free.getsockname()[1]
    offline = {"HF_HUB_OFFLINE": "1", "HF_HUB_DISABLE_UPDATE_CHECK": "1", "OMP_NUM_THREADS": "1"}
    command = [Path(sys.executable).with_name("transformers"), "serve", "--device", "cpu"]
    command += ["--host", "127.0.0.1", "--port", str(port)]
    clip = next(Path("/usr/share/pocketsphinx/test/data/librivox").glob("*0880.wav"))
    row = {"audio_filepath": str(clip), "text": "he was not an ill disposed young man"}
    phone = {"name": "phone", "sample_rate": 8000, "steps": [{"type": "g711"}]}
    with subprocess.Popen(command, env=os.environ | offline) as process:
        try:
            while process.poll() is None:
                with contextlib.suppress(OSError), socket.create_connection(("127.0.0.1", port)):
                    break
                time.sleep(0.1)
            report = badline.evaluate(
                write_rows(tmp_path / "one.jsonl", [row]),
                f"openai:http://127.0.0.1:{port}/v1",
                {"conditions": [*CLEAN["conditions"], phone]},
                model=model,
                retries=0,
            )
        finally:
            process.terminate()
    assert max(report["clean"].wer, report["phone"].wer) < 0.5

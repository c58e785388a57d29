"""`badline stream` between real pipes, as it is built and as pip installs it."""

import json
import os
import pty
import signal
import subprocess
import sys
import time
from pathlib import Path

import numpy as np
import pytest
from conftest import RATE, voice

import badline

BUILT = [Path(badline.__file__).parents[2] / "bin/badline"]
PCM = badline.to_int16(voice(0)).tobytes()
PIPES = dict.fromkeys(["stdin", "stdout", "stderr"], subprocess.PIPE)
either_command = pytest.mark.parametrize("program", [BUILT, [sys.executable, "-m", "badline"]])


@pytest.fixture(autouse=True)
def in_a_folder_of_its_own(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def command(*options, recipe="phone-line", rate=RATE, program=BUILT):
    return [*program, "stream", "--recipe", recipe, "--rate", str(rate), "--id", "call-7", *options]


def run(*options, pcm=PCM, **named):
    return subprocess.run(command(*options, **named), input=pcm, capture_output=True, timeout=120)


def recipe_of(*steps):
    Path("recipe.json").write_text(json.dumps({"steps": steps}))
    return "recipe.json"


def expected(recipe="phone-line", pcm=PCM):
    return badline.Graph(recipe)(np.frombuffer(pcm, np.int16), RATE, id="call-7")


@either_command
def test_between_two_ffmpegs_it_gives_what_augment_writes(program):
    badline.save("call-7.flac", voice(0, 2, 44100), 44100)
    recipe = recipe_of({"type": "opus", "bitrate_kbps": 12, "loss": {"rate": 0.1}})
    draws = ["--seed", "3", "--epoch", "2"]
    augment = [*BUILT, "augment", "call-7.flac", "-o", "whole.wav", "--recipe", recipe, *draws]
    trace = json.loads(subprocess.check_output(augment))
    pipeline = (
        'ffmpeg -v error -i call-7.flac -f s16le - | "$@" | '
        "ffmpeg -v error -f s16le -ar 16000 -i - live.wav"
    )
    stream = command(*draws, "--trace", "new/t.json", recipe=recipe, rate=44100, program=program)
    shell = ["bash", "-o", "pipefail", "-c", pipeline, "-", *stream]
    ended = subprocess.run(shell, stdin=subprocess.DEVNULL, stderr=subprocess.PIPE, check=True)
    assert b"at 16000 Hz, with a latency of" in ended.stderr
    np.testing.assert_array_equal(badline.load("live.wav")[0], badline.load("whole.wav")[0])
    assert json.loads(Path("new/t.json").read_text()) == trace


def test_its_options_are_those_of_a_stream(noise, manifest):
    recipe = recipe_of(
        {"type": "noise", "snr_db": 10, "when": {"lane": {"min": 2}}},
        {"type": "babble", "snr_db": 10},
    )
    options = ["--noise", noise, "--speech", manifest, "--speaker", "speaker-1", "--pad-start"]
    options += ["--field", "lane=3", "--speech-level-dbov", "-33", "--output-rate", "8000"]
    stream = badline.Graph(recipe, noise=noise, speech=manifest).stream(
        RATE,
        id="call-7",
        speaker="speaker-1",
        row={"lane": 3},
        speech_level_dbov=-33,
        output_rate=8000,
        pad_start=True,
    )
    audio = np.append(stream.process(np.frombuffer(PCM, np.int16)), stream.finish())
    ended = run(*options, recipe=recipe)
    assert ended.stdout == badline.to_int16(audio).tobytes()
    assert f"8000 Hz, with a latency of {stream.latency} samples".encode() in ended.stderr


@pytest.mark.parametrize("blocking", [True, False])
def test_each_read_is_answered_at_once_even_if_it_splits_a_sample(blocking):
    reading, writing = os.pipe()
    os.set_blocking(reading, blocking)
    heard = b""
    with (
        subprocess.Popen(command("--pad-start"), stdin=reading, stdout=subprocess.PIPE) as process,
        open(writing, "wb", buffering=0) as caller,
    ):
        os.close(reading)
        for start, end in (0, 3), (3, 4), (4, 645), (645, 1283), (1283, len(PCM)):
            caller.write(PCM[start:end])
            heard += process.stdout.read(end // 2 * 2 - len(heard))
        caller.close()
        heard += process.stdout.read()
    assert process.returncode == 0
    assert heard[-len(PCM) :] == badline.to_int16(expected().audio).tobytes()


@pytest.mark.parametrize("kind", ["wav", "flac", "ogg", "mp3", "aiff", "au", "caf", "webm", "w64"])
def test_an_audio_file_is_refused_with_the_command_that_decodes_it(kind):
    encode = ["ffmpeg", "-v", "error", "-f", "s16le", "-ar", "16000", "-i", "-", f"a.{kind}"]
    subprocess.run(encode, input=PCM, check=True)
    file = Path(f"a.{kind}").read_bytes()
    ended = run(pcm=file)
    assert (ended.returncode, ended.stdout) == (2, b"")
    advice = ended.stderr.decode().partition("pipe it through: ")[2].split()
    decoded = subprocess.run(advice, input=file, capture_output=True, check=True).stdout
    assert len(decoded) == pytest.approx(len(PCM), rel=0.1)


def test_a_header_is_found_when_it_comes_a_byte_at_a_time():
    with subprocess.Popen(command(), bufsize=0, **PIPES) as process:
        process.stderr.readline()
        for byte in b"RIFF":
            process.stdin.write(bytes([byte]))
            time.sleep(0.02)
        assert b"a WAV file" in process.communicate()[1]


def test_input_that_is_cut_off_or_empty_fails_and_loses_no_sample():
    ended = run(pcm=PCM + b"\1")
    assert (ended.returncode, ended.stdout) == (1, badline.to_int16(expected().audio).tobytes())
    assert b"middle of a sample" in ended.stderr
    assert b"was empty" in run(pcm=b"").stderr


@pytest.mark.parametrize(("end", "name"), [("stdin", b"input"), ("stdout", b"output")])
def test_a_terminal_is_refused(end, name):
    descriptors = pty.openpty()
    ended = subprocess.run(command(), **PIPES | {end: descriptors[1]}, timeout=60)
    for descriptor in descriptors:
        os.close(descriptor)
    assert ended.returncode == 2
    assert name + b" is a terminal" in ended.stderr


@pytest.mark.parametrize(
    ("output", "status", "advice"),
    [("/dev/full", 1, b"No space left"), ("in.raw", 2, b"same file")],
)
def test_an_output_that_cannot_take_it_is_named(output, status, advice):
    Path("in.raw").write_bytes(PCM)
    with open("in.raw") as source, open(output, "a") as target:
        ended = subprocess.run(command(), stdin=source, stdout=target, stderr=subprocess.PIPE)
    assert (ended.returncode, Path("in.raw").read_bytes()) == (status, PCM)
    assert advice in ended.stderr


def start_with_a_trace(program, **options):
    recipe = recipe_of({"type": "g711", "loss": {"rate": 0.3}})
    process = subprocess.Popen(
        command("--trace", "t.json", recipe=recipe, program=program),
        # A shell starts background jobs with Ctrl-C ignored.
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
        bufsize=0,
        **PIPES | options,
    )
    process.stderr.readline()
    return process


@either_command
@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGTERM])
def test_a_stopped_call_still_gives_its_tail_and_its_trace(program, stop):
    with start_with_a_trace(program) as process:
        process.stdin.write(PCM[:4000])  # A pipe delivers this much in one piece.
        heard = process.stdout.read(2)
        process.send_signal(stop)
        assert (process.wait(60), process.stderr.read()) == (-stop, b"")
        heard += process.stdout.read()
    whole = expected("recipe.json", PCM[:4000])
    assert heard == badline.to_int16(whole.audio).tobytes()
    assert json.loads(Path("t.json").read_text()) == whole.trace


def test_it_stops_when_told_to_though_nobody_reads():
    with (
        open("/dev/zero") as endless,
        subprocess.Popen(command(), **PIPES | {"stdin": endless}) as process,
    ):
        process.stdout.read(2)
        time.sleep(0.2)
        process.terminate()
        assert process.wait(60) == -signal.SIGTERM


@either_command
def test_a_closed_pipe_ends_it_quietly_with_its_trace(program):
    with start_with_a_trace(program) as process:
        process.stdout.close()
        process.stdin.write(PCM[:4000])
        assert (process.wait(60), process.stderr.read()) == (-signal.SIGPIPE, b"")
    assert json.loads(Path("t.json").read_text()) == expected("recipe.json", PCM[:4000]).trace


def test_a_closed_pipe_leaves_a_trace_though_its_signal_is_ignored():
    with start_with_a_trace(BUILT, restore_signals=False) as process:
        process.stdout.close()
        process.stdin.write(PCM[:4000])
        assert process.wait(60) != 0
        assert b"Broken pipe" in process.stderr.read()
    assert json.loads(Path("t.json").read_text())[0]["packets"] == 5


@pytest.mark.parametrize(
    ("step", "options", "advice"),
    [
        ({"type": "speed", "factor": 1.1}, [], "'speed' needs the whole clip"),
        ({"type": "noise", "snr_db": 9}, [], "--noise"),
        ({"type": "gsm", "when": {"domain": "car"}}, [], "pass --field domain=VALUE"),
        ({"type": "gsm"}, ["--field", "domain=car"], "has no effect"),
        ({"type": "gsm"}, ["--output-rate", "8"], "--output-rate is 8"),
        ({"type": "gsm"}, ["--speech-level-dbov", "26"], "--speech-level-dbov is 26"),
        ({"type": "gsm"}, ["--trace", "call.wav"], "must end in .json"),
        ({"type": "gsm"}, ["--trace", "recipe.json"], "could overwrite"),
    ],
)
def test_bad_usage_is_named_before_any_audio(step, options, advice):
    ended = run(*options, recipe=recipe_of(step))
    assert (ended.returncode, ended.stdout) == (2, b"")
    assert advice in ended.stderr.decode()

"""Each codec beside its bare library, and each call path beside phonesim."""

from collections.abc import Callable, Iterator

import torch
from phonesim import PhoneCallSimulator

from benchmarks.harness import RATE, Bench, Row, Samples, best_time, over_floor

# Each runs at its own rate, as its library does. The call paths include resampling.
CODECS = (
    ("amr_nb", 8000, "opencore-amr"),
    ("amr_wb", 16000, "vo-amrwbenc, opencore-amr"),
    ("g722", 16000, "SpanDSP"),
    ("g726", 8000, "SpanDSP"),
    ("g729", 8000, "bcg729"),
    ("gsm", 8000, "SpanDSP"),
    ("mp3", 16000, "LAME, mpg123"),
    ("vorbis", 16000, "libvorbis"),
)
# phonesim has no route that is mobile alone, and none with a recorder.
NEAREST_PROFILES = {
    "phone-line": "pstn_narrowband",
    "voip": "voip_opus_wideband",
    "mobile-2g": "voip_to_cellular_narrowband",
    "mobile-hd": "voip_to_cellular_wideband",
    "voip-to-mobile": "voip_to_cellular_narrowband",
    "call-center": "pstn_g726",
}
CALL_SECONDS = 5
CALLS = 10


def codec_rows(bench: Bench, seconds: float) -> Iterator[Row]:
    for codec, rate, library in CODECS:
        recipe = {"sample_rate": rate, "steps": [{"type": codec}]}
        times = bench.native(
            "graph_and_bare_codecs", recipe=recipe, clips=bench.clips(seconds, rate)
        )
        ours, bare = (times[key] * 1e6 / seconds for key in ("seconds", "bare_seconds"))
        yield Row(f"`{codec}`, {seconds:g} s", ours, f"bare {library}", bare, over_floor(0.05))


def phonesim_call(profile: str, audio: Samples) -> Callable[[], object]:
    simulator = PhoneCallSimulator(RATE, profile=profile)
    return lambda: simulator(audio, seed=1)


def path_rows(bench: Bench) -> Iterator[Row]:
    clips = bench.clips(CALL_SECONDS, count=CALLS)
    for preset, profile in NEAREST_PROFILES.items():
        times = bench.native("graph_and_bare_codecs", recipe=preset, clips=clips)
        ours, bare = (
            times[key] * 1e6 / (CALLS * CALL_SECONDS) for key in ("seconds", "bare_seconds")
        )
        peer = best_time(phonesim_call(profile, bench.speech(CALL_SECONDS))) * 1e6 / CALL_SECONDS
        work = f"`{preset}`, {CALL_SECONDS} s"
        yield Row(work, ours, f"phonesim `{profile}`", peer, 5)
        if preset != "phone-line":  # G.711 is a table, with no library loop to time.
            yield Row(work, ours, "its bare codecs", bare, over_floor(0.05))


def run(bench: Bench) -> Iterator[Row]:
    torch.set_num_threads(1)
    for seconds in bench.seconds:
        yield from codec_rows(bench, seconds)
    yield from path_rows(bench)

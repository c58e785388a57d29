import pickle
import shlex
import subprocess
import sys
import threading
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import pytest
from conftest import read_rows, voice, write_rows

import badline

LIBRIVOX = Path("/usr/share/pocketsphinx/test/data/librivox")


def make_listener():
    def listener(audios):
        """Says more words the more of a clip lies above 1 kHz."""
        shares = (np.abs(np.diff(audio)).sum() / np.abs(audio).sum() for audio in audios)
        return ["this is clip" + " uh" * int(10 * share) for share in shares]

    return listener


def untimed(report):
    times = dict.fromkeys(("real_time_factor", "latency_median_s", "latency_p95_s"))
    return {**report.data, "conditions": [c | times for c in report.data["conditions"]]}


def test_a_callable_gives_one_report_at_any_batch_size_and_threads(manifest, tmp_path):
    batches = []

    def listener(audios):
        assert threading.current_thread() is threading.main_thread()
        assert all(audio.dtype == np.float32 for audio in audios)
        batches.append(len(audios))
        return make_listener()(audios)

    report = badline.evaluate(
        manifest, listener, output=tmp_path, by="speaker", batch_size=8, threads=2
    )
    assert max(batches) == 8
    assert untimed(report) == untimed(
        badline.evaluate(manifest, make_listener(), by="speaker", threads=1)
    )
    assert report["clean"].words == 4 * 23
    assert list(report) == [condition.name for condition in report.conditions]
    assert "g711" in report and "gsm" not in report
    assert report["g711"].wer_interval[0] < report["g711"].wer < report["g711"].wer_interval[1]
    assert badline.Report.load(tmp_path).data == pickle.loads(pickle.dumps(report)).data


@pytest.mark.parametrize(
    ("recognizer", "cause"),
    [
        (lambda audios: 1 / 0, "ZeroDivisionError: division by zero"),
        (lambda audios: "text", "must return a list of strings"),
        (lambda audios: [], "returned 0 transcripts for 1 clips"),
    ],
)
def test_failures_are_counted_and_warned_of(manifest, recognizer, cause):
    with pytest.warns(UserWarning, match=cause):
        report = badline.evaluate(manifest, recognizer)
    assert (report["clean"].failed, report["clean"].empty) == (23, 0)
    assert report["clean"].wer == 1
    with pytest.raises(AssertionError, match="23 of 23 clips failed"):
        report.check(max_wer={"clean": 1})


def test_ctrl_c_stops_a_run_that_then_resumes(manifest, tmp_path):
    heard = []

    def listener(audios):
        heard.append(1)
        if len(heard) == 11:
            raise KeyboardInterrupt
        return ["this is"]

    with pytest.raises(KeyboardInterrupt):
        badline.evaluate(manifest, listener, output=tmp_path, model_id="v1")
    assert len(read_rows(tmp_path / "hypotheses.jsonl")) == 10
    assert badline.evaluate(manifest, listener, output=tmp_path, model_id="v1")["g711"].wer == 0.5
    assert len(heard) == 4 * 23 + 1
    assert badline.evaluate(manifest, lambda _: ["this"], output=tmp_path)["g711"].wer == 0.75


def test_compares_and_gates(manifest):
    good, bad = (badline.evaluate(manifest, lambda _, t=text: [t]) for text in ("this is", "this"))
    assert badline.compare(good, bad).data["conditions"][0]["reports"][1]["verdict"] == "worse"
    assert "better" in badline.compare(bad, good, names=["old", "new"]).table("markdown")
    good.check(baseline=bad, max_wer={"g711": 0.5})
    with pytest.raises(AssertionError, match=r"clean: WER is 75\.00% against the baseline's 50"):
        bad.check(baseline=good)
    with pytest.raises(badline.UsageError, match="max_rise is 5"):
        bad.check(baseline=good, max_rise=5)
    with pytest.raises(badline.UsageError, match="heard other audio"):
        badline.evaluate(manifest, lambda _: ["this is"], seed=1).check(baseline=good)
    with pytest.raises(TypeError, match="'sead'"):
        badline.evaluate(manifest, "pocketsphinx", sead=1)


def test_a_run_records_its_gates_and_repeats_another(manifest, tmp_path):
    first = badline.evaluate(manifest, lambda _: ["this is"], output=tmp_path / "old", seed=3)
    gates = {"baseline": tmp_path / "old", "max_wer": {"pooled": 0.9}, "junit": tmp_path / "ci.xml"}
    report = badline.evaluate(manifest, lambda _: ["this"], like=first, **gates)
    assert report.data["like"]["same_audio"]
    with pytest.raises(AssertionError, match="a significant rise"):
        report.check()
    assert len(ElementTree.parse(tmp_path / "ci.xml").findall(".//failure")) == 4
    with pytest.raises(badline.UsageError, match="like= sets seed="):
        badline.evaluate(manifest, lambda _: ["this"], like=first, seed=3)
    with pytest.raises(badline.UsageError, match="could overwrite"):
        badline.evaluate(manifest, lambda _: ["this"], output=tmp_path / "old", **gates)
    table = badline.compare(first, report, names=["a", "b"], metric="wer,cer", rows="model").table()
    assert "g711: CER %" in table


def test_finds_a_breaking_point(manifest, noise):
    points = badline.breaking_point(manifest, make_listener(), "snr-sweep", noise=noise, at_wer=1)
    assert (points[0].parameter, points[0].outcome) == ("snr_db", "found")
    assert points[0].interval[0] < points[0].value < points[0].interval[1]
    assert list(points.report) == list(points[0].conditions)


def test_scores_a_rendered_manifest_with_predictions(manifest, tmp_path):
    rows = read_rows(badline.render_conditions(manifest, output=tmp_path / "audio"))
    predictions = write_rows(
        tmp_path / "out.json", [{**row, "pred_text": "this is"} for row in rows]
    )
    assert badline.evaluate_hypotheses(manifest, predictions)["opus-8k"].wer == 0.5


def test_ray_gives_the_same_report(manifest, ray_cluster, tmp_path):
    def make():
        return lambda audios: [f"this is clip {int(np.abs(audio).sum()) % 23}" for audio in audios]

    spread = badline.evaluate_on_ray(manifest, make, shards=3, output=tmp_path, seed=4)
    assert untimed(spread) == untimed(badline.evaluate(manifest, make(), seed=4))


def test_the_transformers_adapter_hears_a_clip_the_same_in_any_company():
    torch = pytest.importorskip("torch")
    recognizer = badline.TransformersRecognizer("openai/whisper-tiny", language="en", batch_size=2)
    clips = [badline.load(next(LIBRIVOX.glob(f"*{end}.wav")))[0] for end in ("0880", "0930")]
    together = recognizer(clips)
    assert badline.score("he was not an ill disposed young man", together[0]).wer < 0.5
    threads = torch.get_num_threads()
    torch.set_num_threads(1 if threads > 1 else 2)
    try:
        assert recognizer(clips[1:]) == together[1:]
    finally:
        torch.set_num_threads(threads)
    silence = np.zeros(30 * 16000, np.float32)
    assert "young man" in recognizer([np.concatenate([clips[1], silence, clips[0]])])[0]
    before = recognizer.fingerprint
    next(recognizer.model.parameters()).data.view(-1)[0] += 1
    assert recognizer.fingerprint != before


@pytest.mark.parametrize(("norm", "batch_size"), [("layer", 4), ("group", 1)])
def test_a_ctc_model_is_batched_only_where_padding_changes_nothing(norm, batch_size, tmp_path):
    transformers = pytest.importorskip("transformers")
    transformers.set_seed(0)
    (tmp_path / "vocab.json").write_text('{"<pad>": 0, "<unk>": 1, "|": 2, "a": 3, "b": 4}')
    processor = transformers.Wav2Vec2Processor(
        transformers.Wav2Vec2FeatureExtractor(return_attention_mask=True),
        transformers.Wav2Vec2CTCTokenizer(tmp_path / "vocab.json"),
    )
    sizes = {"hidden_size": 48, "intermediate_size": 8, "num_hidden_layers": 1, "conv_dim": [8] * 7}
    config = transformers.Wav2Vec2Config(
        vocab_size=5, initializer_range=1.0, feat_extract_norm=norm, **sizes
    )
    recognizer = badline.TransformersRecognizer(
        transformers.Wav2Vec2ForCTC(config), processor=processor, batch_size=4
    )
    clips = [voice(i, seconds) for i, seconds in enumerate((1.5, 0.4, 0.9))]
    assert recognizer.batch_size == batch_size
    assert recognizer(clips) == [recognizer([clip])[0] for clip in clips]
    assert len(set(recognizer(clips))) == 3


def test_the_installed_command_runs_transformers(tmp_path):
    transformers = pytest.importorskip("transformers")
    row = {"audio_filepath": str(next(LIBRIVOX.glob("*0880.wav")))}
    manifest = write_rows(
        tmp_path / "a.jsonl", [row | {"text": "he was not an ill disposed young man"}]
    )
    (tmp_path / "set.yaml").write_text("conditions: [{name: clean, steps: []}]")
    start = "import runpy, sys; sys.exit(runpy.run_path(sys.argv.pop(1))['main']())"
    command = [
        sys.executable,
        "-c",
        start,
        Path(__file__).parents[1] / "_badline_command/__init__.py",
    ]
    command += ["eval", manifest, "-o", tmp_path / "out", "--conditions", tmp_path / "set.yaml"]
    command += ["--recognizer", "transformers:openai/whisper-tiny", "--language", "en"]
    subprocess.run([*command, "--max-wer", "*=0.5"], check=True)
    versions = badline.Report.load(tmp_path / "out").data["recognizer"]["versions"]
    assert versions["transformers"] == transformers.__version__
    with pytest.raises(badline.UsageError, match="cannot load transformers"):
        badline.evaluate(manifest, f"transformers:{tmp_path}")


def test_the_example_program_is_a_recognizer(tmp_path):
    pytest.importorskip("transformers")
    row = {"audio_filepath": str(next(LIBRIVOX.glob("*0880.wav")))}
    row["text"] = "he was not an ill disposed young man"
    program = Path(__file__).parents[2] / "examples/command_recognizer.py"
    report = badline.evaluate(
        write_rows(tmp_path / "one.jsonl", [row]),
        "command:" + shlex.join([sys.executable, str(program), "openai/whisper-tiny"]),
        conditions={"conditions": [{"name": "clean", "steps": []}]},
    )
    assert report["clean"].wer < 0.5


def test_a_refused_run_leaves_no_earlier_verdicts(manifest, tmp_path):
    junit = tmp_path / "ci.xml"
    badline.evaluate(manifest, lambda _: [""], {"steps": []}, junit=junit)
    assert junit.exists()
    with pytest.raises(badline.UsageError):
        badline.evaluate(tmp_path / "absent.jsonl", lambda _: [""], junit=junit)
    assert not junit.exists()

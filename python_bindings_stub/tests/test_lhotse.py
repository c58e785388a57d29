import numpy as np
import pytest
from conftest import RATE

import badline

lhotse = pytest.importorskip("lhotse")
from lhotse.dataset import AudioSamples, K2SpeechRecognitionDataset, SimpleCutSampler
from lhotse.supervision import AlignmentItem
from torch.utils.data import DataLoader

from badline.lhotse import Transform, cut_id


def supervision(id, recording, start, duration, **rest):
    return lhotse.SupervisionSegment(id, recording.id, start, duration, text=id, **rest)


@pytest.fixture
def cuts(manifest):
    cuts = [
        lhotse.Recording.from_file(clip.path, clip.id).to_cut() for clip in badline.Clips(manifest)
    ]
    for cut in cuts:
        cut.supervisions = [supervision(cut.id, cut.recording, 0, cut.duration)]
    return lhotse.CutSet.from_cuts(cuts)


@pytest.fixture
def beep(tmp_path):
    """The last 2 s of 3 s at 8 kHz, whose one word is a tone from 1.5 to 2 s."""
    time = np.arange(24000) / 8000
    badline.save(tmp_path / "beep.wav", 0.5 * np.sin(6000 * time) * (time // 0.5 == 3), 8000)
    recording = lhotse.Recording.from_file(tmp_path / "beep.wav")
    cut = recording.to_cut()
    word = {"word": [AlignmentItem("beep", 1.5, 0.5)]}
    cut.supervisions = [supervision("s", recording, 1.5, 0.5, alignment=word)]
    cut.note = "kept"
    return cut.truncate(offset=1)


def at_speed(factor):
    return Transform(badline.Graph({"steps": [{"type": "speed", "factor": factor}]}), epoch=0)


def test_a_dataset_gives_each_epoch_its_clips_in_persistent_workers(cuts, graph, expected):
    transform = Transform(graph)
    dataset = K2SpeechRecognitionDataset(cut_transforms=[transform], input_strategy=AudioSamples())
    sampler = SimpleCutSampler(cuts, max_duration=5)
    loader = DataLoader(dataset, None, sampler=sampler, num_workers=2, persistent_workers=True)
    for epoch in (0, 1):
        transform.set_epoch(epoch)
        seen = set()
        for batch in loader:
            labels = batch["supervisions"]
            for id, row, size in zip(
                labels["text"], labels["sequence_idx"], labels["num_samples"], strict=True
            ):
                audio = expected(id, epoch).audio
                np.testing.assert_array_equal(batch["inputs"][row, : len(audio)], audio)
                assert abs(size - len(audio)) <= 1
                seen.add(id)
        assert len(seen) == 23


@pytest.mark.parametrize("factor", [0.9, 1.1, 1.37])
@pytest.mark.parametrize("padded", [False, True])
def test_supervisions_and_alignments_stay_on_their_sound(beep, factor, padded):
    cut = at_speed(factor)(beep.pad(3, direction="left") if padded else beep)
    lhotse.validate(cut, read_data=True)
    loud = np.flatnonzero(np.abs(cut.load_audio()[0]) > 0.2) / RATE
    [segment] = cut.supervisions
    for item in (segment, segment.alignment["word"][0]):
        assert (item.start, item.end) == pytest.approx((loud[0], loud[-1]), abs=0.001)
    assert (cut.note, cut.trace[0]["factor"]) == ("kept", factor)
    assert beep.supervisions[0].start == 0.5


@pytest.mark.parametrize("step", [{"type": "pad", "before_s": 0.3}, {"type": "tempo", "factor": 2}])
def test_supervisions_follow_other_steps_that_move_sound(beep, step):
    cut = Transform(badline.Graph({"steps": [step]}))(beep)
    loud = np.flatnonzero(np.abs(cut.load_audio()[0]) > 0.2) / RATE
    [segment] = cut.supervisions
    assert (segment.start, segment.end) == pytest.approx((loud[0], loud[-1]), abs=0.05)


def test_ids_that_lhotse_makes_up_do_not_seed_the_draws(beep, cuts):
    assert cut_id(beep) == cut_id(beep.pad(3)) == "beep@1"
    assert cut_id(cuts[0].append(cuts[1])) == "clip-00+clip-01"


def test_what_cannot_follow_is_refused(beep):
    with pytest.raises(badline.AudioError, match="has no recording"):
        at_speed(1)(lhotse.utils.fastcopy(beep, recording=None))
    beep.target = beep.recording
    with pytest.raises(badline.UsageError, match="'target' is aligned with the audio"):
        at_speed(1.1)(beep)


def test_the_example_runs(run_example, cuts, tmp_path):
    cuts.to_file(tmp_path / "cuts.jsonl.gz")
    assert "epoch 1" in run_example("lhotse_dataset.py", tmp_path / "cuts.jsonl.gz")

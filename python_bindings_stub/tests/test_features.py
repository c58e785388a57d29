import os
import pickle
import subprocess
import sys

import numpy as np
import pytest
from conftest import voice

import badline
from badline import LogMel, SpecAugment

LENGTHS = [16000, 7001, 0]
IDS = ["a", "b", "c"]


@pytest.fixture
def padded():
    batch = np.full((3, 16000), np.nan, np.float32)
    for row, length in enumerate(LENGTHS):
        batch[row, :length] = voice(row)[:length]
    return batch


@pytest.fixture
def features():
    return np.random.default_rng(0).uniform(1, 2, (3, 80, 100)).astype(np.float32)


def test_a_clip_is_the_same_alone_and_in_a_batch(padded):
    batch, frames = LogMel()(padded, LENGTHS)
    assert frames.tolist() == [100, 43, 0]
    assert np.array_equal(batch[1, :, :43], LogMel()(padded[1, :7001]))
    assert not batch[1, :, 43:].any()
    assert np.array_equal(LogMel()(padded, LENGTHS, layout="frames_mels")[0], batch.swapaxes(1, 2))


def test_audio_may_be_float64_int16_strided_or_a_list():
    whole = (voice(0) * 32768).astype(np.int16)
    audio = whole / np.float32(32768)
    for given in [whole, audio.astype(np.float64), np.repeat(audio, 2)[::2], audio.tolist()]:
        assert np.array_equal(LogMel("kaldi")(given), LogMel("kaldi")(audio))


def test_graph_features_are_its_log_mel_and_then_its_masks(graph, padded):
    assert graph.log_mel == LogMel("nemo", mels=80)
    assert graph.spec_augment == SpecAugment(seed=graph.seed)
    plain, frames = graph.log_mel(padded, LENGTHS)
    masked, masked_frames = graph.features(padded, LENGTHS, ids=IDS, epoch=3)
    assert np.array_equal(masked, graph.spec_augment(plain, frames, ids=IDS, epoch=3))
    assert np.array_equal(masked_frames, frames)
    assert not np.array_equal(masked, plain)


def test_a_recipes_options_all_reach_python():
    log_mel = {"style": "nemo", "mels": 40, "edges": "reflect", "normalize": False}
    masks = {"freq_masks": 1, "freq_width": 3, "time_masks": 4, "time_width": 9, "time_warp": 5}
    features = {"log_mel": log_mel, "spec_augment": {**masks, "fill": "mean"}}
    graph = badline.Graph({"sample_rate": 8000, "steps": [], "features": features}, seed=2**63)
    assert graph.log_mel == LogMel(sample_rate=8000, **log_mel)
    assert graph.spec_augment == SpecAugment(fill="mean", seed=2**63, **masks)


def test_a_recipe_may_have_no_masks_but_must_have_features(padded):
    graph = badline.Graph({"steps": [], "features": {"log_mel": {}}})
    assert np.array_equal(graph.features(padded, LENGTHS)[0], LogMel()(padded, LENGTHS)[0])
    with pytest.raises(badline.UsageError, match="the recipe has no features"):
        badline.Graph({"steps": []}).features(padded, LENGTHS, ids=IDS)


def test_masks_follow_the_id_and_not_the_place_or_layout(features):
    masks = SpecAugment(time_warp=10)
    batch = masks(features, [100, 60, 100], ids=["a", 7, "c"])
    alone = masks(features[1, :, :60].T, id="7", layout="frames_mels")
    assert np.array_equal(batch[1, :, :60], alone.T)
    assert np.array_equal(batch[1, :, 60:], features[1, :, 60:])
    assert features.min() >= 1


def test_in_place_changes_the_array_given_even_a_transposed_one(features):
    expected = SpecAugment()(features, ids=IDS)
    view = features.swapaxes(1, 2)
    assert SpecAugment()(view, ids=IDS, layout="frames_mels", in_place=True) is view
    assert np.array_equal(features, expected)


def test_in_place_reaches_a_memory_mapped_file(features, tmp_path):
    np.save(tmp_path / "features.npy", features)
    mapped = np.load(tmp_path / "features.npy", mmap_mode="r+")
    assert SpecAugment()(mapped, ids=IDS, in_place=True) is mapped
    mapped.flush()
    assert np.array_equal(np.load(tmp_path / "features.npy"), SpecAugment()(features, ids=IDS))


def test_in_place_never_works_on_a_copy(features):
    read_only = features.copy()
    read_only.flags.writeable = False
    for given, problem in [
        (features[:, :, :50], "gaps in memory"),
        (features[::-1], "gaps in memory"),
        (features.astype(np.float64), "must be float32"),
        (features.astype(">f4"), "must be float32"),
        (read_only, "read-only"),
        (memoryview(features), "cannot be changed in place"),
    ]:
        with pytest.raises(badline.UsageError, match=problem):
            SpecAugment()(given, ids=IDS, in_place=True)
    assert features.min() >= 1


def test_empty_input_gives_empty_features():
    assert LogMel()(np.zeros(0)).shape == (80, 0)
    made, frames = LogMel()(np.zeros((0, 1600)), [])
    assert SpecAugment()(made, frames, ids=[]).shape == (0, 80, 10)


def test_they_survive_pickling(graph, padded):
    expected = graph.features(padded, LENGTHS, ids=IDS)[0]
    again, log_mel, masks = pickle.loads(pickle.dumps((graph, graph.log_mel, graph.spec_augment)))
    assert np.array_equal(again.features(padded, LENGTHS, ids=IDS)[0], expected)
    assert np.array_equal(masks(*log_mel(padded, LENGTHS), ids=IDS), expected)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda x: LogMel("htk"), "must be one of: nemo, whisper, kaldi"),
        (lambda x: LogMel(80), "style is 80"),
        (lambda x: LogMel(edges=True), "edges is True"),
        (lambda x: LogMel(normalize="per_feature"), "normalize is 'per_feature', but must be True"),
        (lambda x: LogMel()(x[0], 16000), "lengths is 16000.*a sample rate"),
        (lambda x: LogMel()([x[0], x[0, :800]]), "the clips differ in length"),
        (lambda x: SpecAugment(fill=0.0), "fill is 0.0"),
        (lambda x: SpecAugment(time_width="5%"), "time_width is '5%'"),
        (lambda x: LogMel(mels=80.5), "mels is 80.5"),
        (lambda x: LogMel()(x), "clip 1 holds a sample that is not finite"),
        (lambda x: LogMel("kaldi")(x[0] * 32768), "full scale must be 1"),
        (lambda x: LogMel()(x[0].astype(np.int32)), "the audio is int32"),
        (lambda x: LogMel()(x.T), r"the shape \(16000, 3\)"),
        (lambda x: LogMel()(x, [1, 2]), r"lengths has shape \(2,\), but must be \(3,\)"),
        (lambda x: LogMel()(x, np.array([1, 0.5, 0])), "whole numbers, not fractions"),
        (lambda x: LogMel()(x, [16001, 0, 0]), "clip 0 is 16001, but must be from 0 to 16000"),
        (lambda x: LogMel()(x, LENGTHS, layout="BTF"), "layout is 'BTF'"),
        (lambda x: LogMel()(x, LENGTHS, dtype=np.float64), "dtype is float64"),
        (lambda x: SpecAugment(time_width=1), "a fraction from 0 to below 1, or whole frames"),
        (lambda x: SpecAugment()(x), "id, or ids for a batch, is missing"),
        (lambda x: SpecAugment()(x[None], ids="a"), "pass a list"),
        (lambda x: SpecAugment()(x[None], ids=IDS), "needs 1 ids, but got 3"),
    ],
)
def test_mistakes_are_named(padded, call, message):
    with pytest.raises(badline.Error, match=message):
        call(padded)


def test_tensors_give_tensors(graph, padded):
    torch = pytest.importorskip("torch")
    expected = torch.from_numpy(graph.features(padded, LENGTHS, ids=IDS)[0])
    batch = torch.from_numpy(padded), torch.tensor(LENGTHS)
    made, frames = graph.features(*batch, ids=IDS)
    assert torch.equal(made, expected)
    assert torch.equal(frames, torch.tensor([100, 43, 0]))
    assert torch.equal(graph.features(*batch, ids=IDS, dtype=torch.bfloat16)[0], made.bfloat16())


def test_gradients_are_never_lost_or_spoiled_silently(features):
    torch = pytest.importorskip("torch")
    tensor, weight = torch.from_numpy(features), torch.ones(1, requires_grad=True)
    with pytest.raises(badline.UsageError, match="requires a gradient"):
        SpecAugment()(tensor * weight, ids=IDS)
    loss = (tensor * weight).sum()
    SpecAugment()(tensor, ids=IDS, in_place=True)
    assert features.min() == 0
    with pytest.raises(RuntimeError, match="modified by an inplace operation"):
        loss.backward()


def test_jax_arrays_give_jax_arrays(graph, padded):
    jax = pytest.importorskip("jax")
    made, frames = graph.features(jax.numpy.asarray(padded), jax.numpy.asarray(LENGTHS), ids=IDS)
    assert isinstance(made, jax.Array)
    assert np.allclose(made, graph.features(padded, LENGTHS, ids=IDS)[0], atol=1e-3)
    with pytest.raises(badline.UsageError, match="cannot be changed in place"):
        SpecAugment()(made, frames, ids=IDS, in_place=True)
    with pytest.raises(badline.UsageError, match="outside jit"):
        jax.jit(LogMel())(voice(0))


def test_a_gpu_that_is_not_there_is_an_error(monkeypatch, padded, features):
    monkeypatch.setattr("badline._frameworks.Framework.gpu", 99)
    problem = "could not find a GPU|built without CUDA|device is 99"
    with pytest.raises(badline.Error, match=problem):
        LogMel()(padded, LENGTHS)
    with pytest.raises(badline.Error, match=problem):
        SpecAugment()(features, ids=IDS)


def test_the_cuda_driver_is_not_loaded_by_importing_or_by_cpu_work():
    code = "import badline; badline.SpecAugment()(badline.LogMel()([0.0] * 800), id='a')"
    log = subprocess.run(
        [sys.executable, "-c", code],
        env={**os.environ, "LD_DEBUG": "libs"},
        capture_output=True,
        text=True,
        check=True,
    ).stderr
    assert "_core." in log
    assert "libcuda.so" not in log

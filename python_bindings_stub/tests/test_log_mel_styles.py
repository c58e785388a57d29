"""Each style beside its own implementation, on real speech."""

import os
from pathlib import Path

import numpy as np
import pytest

import badline


@pytest.fixture(scope="module")
def speech():
    files = sorted(Path("/usr/share/pocketsphinx/test/data/librivox").glob("*.wav"))
    if data := os.environ.get("BADLINE_TEST_DATA"):
        files += sorted(Path(data, "speech").rglob("*.flac"))[::8]
    assert files
    return [badline.load(file)[0] for file in files]


def assert_matches(log_mel, audio, expected):
    """To 1e-3 in every band within 60 dB of its frame's strongest.

    Far below that, float32's rounding in either FFT is all that a band holds.
    """
    made = log_mel(audio)
    assert made.shape == expected.shape
    if log_mel.style == "whisper":  # It has a floor of its own, so every cell must match.
        assert np.abs(made - expected).max() < 1e-3
        return
    raw = badline.LogMel(
        log_mel.style,
        mels=log_mel.mels,
        sample_rate=log_mel.sample_rate,
        edges=log_mel.edges,
        normalize=False,
    )(audio)
    decibels = raw * 10 / np.log(10)
    above_floor = decibels > decibels.max(axis=0) - 60
    assert above_floor.mean() > 0.8
    assert np.abs(made - expected)[above_floor].max() < 1e-3
    assert np.abs(made - expected).max() < 0.05


@pytest.mark.parametrize("mels", [80, 128])
def test_whisper_matches_transformers(speech, mels):
    extractor = pytest.importorskip("transformers").WhisperFeatureExtractor(feature_size=mels)
    log_mel = badline.LogMel("whisper", mels=mels)
    for audio in speech:
        options = {"sampling_rate": 16000, "return_tensors": "np"}
        unpadded = extractor(audio, padding="longest", **options).input_features[0]
        assert_matches(log_mel, audio, unpadded)
        chunk = np.pad(audio, (0, 480000 - len(audio)))
        assert_matches(log_mel, chunk, extractor(audio, **options).input_features[0])


@pytest.mark.parametrize(("mels", "rate"), [(80, 16000), (23, 16000), (40, 8000)])
def test_kaldi_matches_kaldi_native_fbank(speech, mels, rate):
    kaldi = pytest.importorskip("kaldi_native_fbank")
    options = kaldi.FbankOptions()
    options.frame_opts.dither = 0
    options.frame_opts.samp_freq = rate
    options.mel_opts.num_bins = mels
    for audio in (badline.resample(clip, 16000, rate) for clip in speech):
        fbank = kaldi.OnlineFbank(options)
        fbank.accept_waveform(rate, (audio * 32768).tolist())
        fbank.input_finished()
        expected = np.stack([fbank.get_frame(i) for i in range(fbank.num_frames_ready)], axis=1)
        assert_matches(badline.LogMel("kaldi", mels=mels, sample_rate=rate), audio, expected)


@pytest.mark.parametrize(
    ("mels", "rate", "normalize"), [(80, 16000, True), (128, 16000, False), (64, 8000, True)]
)
def test_nemo_matches_its_preprocessor(speech, mels, rate, normalize):
    nemo = pytest.importorskip("nemo")
    import torch
    from nemo.collections.asr.modules import AudioToMelSpectrogramPreprocessor

    preprocessor = AudioToMelSpectrogramPreprocessor(
        sample_rate=rate,
        window_size=0.025,
        features=mels,
        normalize="per_feature" if normalize else "NA",
    ).eval()
    reflects = tuple(map(int, nemo.__version__.split(".")[:2])) <= (2, 4)
    log_mel = badline.LogMel(
        mels=mels, sample_rate=rate, edges="reflect" if reflects else "zeros", normalize=normalize
    )
    for audio in (badline.resample(clip, 16000, rate) for clip in speech):
        expected, frames = preprocessor(
            input_signal=torch.tensor(audio)[None], length=torch.tensor([len(audio)])
        )
        assert_matches(log_mel, audio, expected[0, :, : frames[0]].numpy())


@pytest.mark.parametrize(("edges", "pad_mode"), [("zeros", "constant"), ("reflect", "reflect")])
def test_nemo_matches_its_stages_in_double_precision(speech, edges, pad_mode):
    """For machines without NeMo, and for the edges that the installed one does not have."""
    tools = pytest.importorskip("transformers.audio_utils")
    filters = tools.mel_filter_bank(257, 80, 0, 8000, 16000, norm="slaney", mel_scale="slaney")
    for audio in speech:
        emphasised = audio - 0.97 * np.append(0, audio[:-1])
        power = tools.spectrogram(
            emphasised, np.hanning(400), 400, 160, 512, 2, pad_mode=pad_mode, dtype=np.float64
        )
        bands = np.log(filters.T @ power + 2**-24)[:, : -1 if edges == "zeros" else None]
        centred = bands - bands.mean(axis=1, keepdims=True)
        expected = centred / (bands.std(axis=1, ddof=1, keepdims=True) + 1e-5)
        assert_matches(badline.LogMel(edges=edges), audio, expected)

import base64
import html
import re

import numpy as np
import pytest

import badline


def test_a_preview_plays_what_the_graph_makes_in_each_epoch(tmp_path):
    graph = badline.Graph({"steps": [{"type": "gain", "gain_db": {"min": -20, "max": 0}}]})
    audio = np.random.default_rng(0).normal(0, 0.1, 4000).astype(np.float32)
    page = badline.preview(graph, audio, 16000, id="a", epoch=5, draws=2)

    expected = [audio, *(graph(audio, 16000, id="a", epoch=epoch).audio for epoch in (5, 6))]
    for encoded, samples in zip(re.findall('flac;base64,([^"]*)', page), expected, strict=True):
        (tmp_path / "heard.flac").write_bytes(base64.b64decode(encoded))
        np.testing.assert_allclose(badline.load(tmp_path / "heard.flac")[0], samples, atol=2**-15)
    assert html.escape(page) in page._repr_html_()
    with pytest.raises(badline.UsageError, match="from 1 to 50"):
        badline.preview(graph, audio, 16000, draws=0)

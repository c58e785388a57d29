"""Turns clean speech into what a recognizer hears on a bad line, the same way every time.

>>> graph = badline.Graph("call-train", seed=0, noise="musan/noise", speech="train.jsonl")
>>> audio, rate = badline.load("clip.flac")
>>> out = graph(audio, rate, id="clip-17", epoch=3)  # out.audio, out.sample_rate, out.trace
"""

from badline import steps
from badline._core.command import version as _version
from badline._core.command import versions
from badline._typed import ByEpoch, Choice, Normal, Range
from badline.audio import load, resample, save, to_int16
from badline.bank import Bank
from badline.corpus import (
    check_splits,
    corpus_stats,
    filter_clips,
    sample_clips,
    segment_clips,
    split_clips,
    write_manifest,
)
from badline.dialogue import Dialogue, Dialogues
from badline.errors import AudioError, Error, IoError, UsageError
from badline.evaluation import breaking_point, evaluate, evaluate_hypotheses, render_conditions
from badline.features import LogMel, SpecAugment
from badline.graph import Graph, Output, apply, presets
from badline.loader import Loader
from badline.manifest import Clip, ClipFailure, Clips
from badline.matching import FittedRecipe, Profile, fit, profile
from badline.page import preview
from badline.ray_evaluation import evaluate_on_ray
from badline.report import BreakingPoint, Comparison, ConditionScores, Report, compare
from badline.scoring import Scores, align, normalize_text, score, score_files
from badline.steps import register_step, step_types
from badline.stream import Stream
from badline.transformers_recognizer import TransformersRecognizer
from badline.writing import AugmentSummary, augment

__version__ = _version()

__all__ = [
    "AudioError",
    "AugmentSummary",
    "Bank",
    "BreakingPoint",
    "ByEpoch",
    "Choice",
    "Clip",
    "ClipFailure",
    "Clips",
    "Comparison",
    "ConditionScores",
    "Dialogue",
    "Dialogues",
    "Error",
    "FittedRecipe",
    "Graph",
    "IoError",
    "Loader",
    "LogMel",
    "Normal",
    "Output",
    "Profile",
    "Range",
    "Report",
    "Scores",
    "SpecAugment",
    "Stream",
    "TransformersRecognizer",
    "UsageError",
    "align",
    "apply",
    "augment",
    "breaking_point",
    "check_splits",
    "compare",
    "corpus_stats",
    "evaluate",
    "evaluate_hypotheses",
    "evaluate_on_ray",
    "filter_clips",
    "fit",
    "load",
    "normalize_text",
    "presets",
    "preview",
    "profile",
    "register_step",
    "render_conditions",
    "resample",
    "sample_clips",
    "save",
    "score",
    "score_files",
    "segment_clips",
    "split_clips",
    "step_types",
    "steps",
    "to_int16",
    "versions",
    "write_manifest",
]

"""Runs a recognizer across degraded conditions, by the same code as `badline eval`."""

from __future__ import annotations

import os
import warnings
from collections.abc import Callable, Iterable, Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeAlias

from badline._checks import AnyPath
from badline._core import evaluation as _native
from badline.bank import BankSource, as_bank, native_bank
from badline.errors import UsageError
from badline.manifest import ClipSource, as_clips
from badline.recognizers import RecognizerSettings, RecognizerSource, native_recognizer
from badline.report import BreakingPoints, Report, as_report
from badline.scoring import TextRules, field_names, native_normalizer

if TYPE_CHECKING:
    from typing_extensions import Unpack

ConditionSource: TypeAlias = AnyPath | Mapping[str, Any]


class JobOptions(TextRules, total=False):
    """The keywords of every evaluation, named as the flags of `badline eval` are."""

    output: AnyPath | None
    seed: int
    epoch: int
    noise: BankSource
    speech: BankSource
    rirs: BankSource
    assign: bool
    shard: str
    by: str | Iterable[str]
    resamples: int
    worst_clips: int
    threads: int
    progress: Callable[[int, int], object] | None
    like: Report | AnyPath | None
    max_wer: Mapping[str, float] | None
    baseline: Report | AnyPath | None
    max_rise: float | None
    junit: AnyPath | None


class EvalOptions(JobOptions, RecognizerSettings, total=False):
    pass


def _inputs(
    manifest: ClipSource,
    conditions: ConditionSource | None,
    options: Mapping[str, Any],
    default: str | None = "phone-table",
) -> dict[str, Any]:
    _native.discard_junit(options.get("junit") or "")
    for name in options.keys() - JobOptions.__optional_keys__:
        raise TypeError(f"unexpected keyword argument {name!r}")
    rules = {name: options[name] for name in options.keys() & TextRules.__optional_keys__}
    if options.get("like") is not None:
        given = options.keys() & {"assign", "seed", "epoch", "resamples", *rules} - {"language"}
        for name in given | (set() if conditions is None else {"conditions"}):
            raise UsageError(f"like= sets {name}=; leave one of them out")
    clips = as_clips(manifest, threads=options.get("threads", 0))
    inputs = {
        **options,
        "input": clips.source,
        "clips": clips._native,
        "conditions": default if conditions is None else conditions,
        "normalizer": native_normalizer(**rules),
        "output": options.get("output") or "",
        "by": field_names(options.get("by", ())),
        "progress": options.get("progress"),
        "max_wer": dict(options.get("max_wer") or {}),
        "junit": options.get("junit") or "",
    }
    for name in ("like", "baseline"):
        source = options.get(name)
        inputs[name] = source._native if isinstance(source, Report) else source
    for name in ("noise", "speech", "rirs"):
        if (source := inputs.pop(name, None)) is not None:
            inputs[name] = native_bank(as_bank(source, options.get("threads", 0)))
    return inputs


def _job_and_settings(options: Mapping[str, Any]) -> tuple[dict[str, Any], dict[str, Any]]:
    job = dict(options)
    settings = {name: job.pop(name) for name in job.keys() & RecognizerSettings.__optional_keys__}
    return job, settings


def _warn_of(causes: list[str]) -> None:
    if causes:
        warnings.warn(f"{len(causes)} clips failed; the first: {causes[0]}", stacklevel=3)


def evaluate(
    manifest: ClipSource,
    recognizer: RecognizerSource,
    conditions: ConditionSource | None = None,
    **options: Unpack[EvalOptions],
) -> Report:
    """Degrades each clip under each condition, recognizes it, and scores it against its `text`.

    `recognizer` is a name as on the command line, or a callable from a list of float32 arrays (at
    16 kHz unless `sample_rate` says otherwise) to a list of strings. `conditions` is a preset's
    name (by default "phone-table"), a YAML file or a dict. With `output`, hypotheses are saved
    there as they come, and the reports at the end; `model_id` then lets a callable's run resume.
    The report records the verdicts of `max_wer` and `baseline`; its `check()` raises at a trip.
    """
    job, settings = _job_and_settings(options)
    inputs = _inputs(manifest, conditions, job)
    language = job.get("language")
    if not language and (like := job.get("like")) is not None:
        language = as_report(like).data["normalizer"]["language"]
    native = native_recognizer(recognizer, language, **settings)
    report = Report(_native.evaluate(inputs, native))
    _warn_of([failure["cause"] for failure in report.failures])
    return report


def breaking_point(
    manifest: ClipSource,
    recognizer: RecognizerSource,
    conditions: ConditionSource | None = None,
    *,
    at_wer: float | None = None,
    at_ratio: float | None = None,
    **options: Unpack[EvalOptions],
) -> BreakingPoints:
    """For each sweep, where WER reaches `at_wer`, or `at_ratio` (2) times the clean rate.

    With no `conditions` they are a model's card: noise, babble, loss, bit rate and RT60. The other
    keywords are those of `evaluate`.
    """
    job, settings = _job_and_settings(options)
    inputs = _inputs(manifest, conditions, job, default=None)
    native = native_recognizer(recognizer, job.get("language"), **settings)
    report = Report(_native.breaking_point(inputs, native, at_wer, at_ratio))
    _warn_of([failure["cause"] for failure in report.failures])
    return BreakingPoints(report)


def render_conditions(
    manifest: ClipSource,
    conditions: ConditionSource | None = None,
    *,
    overwrite: bool = False,
    **options: Unpack[JobOptions],
) -> Path:
    """Writes the degraded audio to `output`, to be recognized elsewhere. Returns its manifest."""
    written, causes = _native.render_conditions(_inputs(manifest, conditions, options), overwrite)
    _warn_of(causes)
    return written


def evaluate_hypotheses(
    manifest: ClipSource,
    hypotheses: AnyPath | Iterable[AnyPath],
    conditions: ConditionSource | None = None,
    *,
    model_id: str = "",
    **options: Unpack[JobOptions],
) -> Report:
    """The report from hypotheses of rendered audio, or from the files or folders of shards."""
    files = [hypotheses] if isinstance(hypotheses, str | os.PathLike) else list(hypotheses)
    inputs = _inputs(manifest, conditions, options)
    report = Report(_native.evaluate_hypotheses(inputs, files, model_id))
    _warn_of([failure["cause"] for failure in report.failures])
    return report

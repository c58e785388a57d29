"""A class for each step, such as `Opus(bitrate_kbps=8)`, and Python functions as steps."""

import inspect
import types
import typing
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from typing import Any, Literal, TypeAlias, TypeVar, overload

import numpy as np
from numpy.typing import ArrayLike

from badline._arrays import Samples, as_samples
from badline._core import steps as _native
from badline._typed_steps import *  # noqa: F403
from badline.errors import UsageError

StepFunction: TypeAlias = Callable[..., ArrayLike | Callable[[Samples], ArrayLike]]
_Function = TypeVar("_Function", bound=StepFunction)

_KINDS = {
    float: _native.Kind.number,
    int: _native.Kind.integer,
    bool: _native.Kind.flag,
    str: _native.Kind.text,
}
_registered: dict[str, "PythonStep"] = {}


def step_types() -> dict[str, dict[str, Any]]:
    """The `summary` and `parameters` of each step, by name."""
    return _native.describe()


def _declare(step: str, parameter: inspect.Parameter, function: StepFunction) -> dict[str, Any]:
    hint = parameter.annotation
    if isinstance(hint, str):
        alone = types.SimpleNamespace(__annotations__={"hint": hint})
        hint = typing.get_type_hints(alone, getattr(function, "__globals__", {}))["hint"]
    default = None if parameter.default is parameter.empty else parameter.default
    if hint is parameter.empty:
        # `gain_db=-6` does not mean that -6.5 is out of the question.
        hint = type(default) if isinstance(default, bool | str) else float
    allowed = []
    if typing.get_origin(hint) is not Literal and type(None) in typing.get_args(hint):
        hint, *others = (each for each in typing.get_args(hint) if each is not type(None))
        hint = None if others else hint
    if typing.get_origin(hint) is Literal:
        allowed = list(typing.get_args(hint))
        hint = type(allowed[0])
    if hint not in _KINDS or parameter.kind in (parameter.VAR_POSITIONAL, parameter.VAR_KEYWORD):
        raise UsageError(
            f"step '{step}': the parameter '{parameter}' must be a float, int, bool, str or Literal"
        )
    return {
        "name": parameter.name,
        "kind": int(_KINDS[hint]),
        "allowed": allowed,
        "default": default,
        "optional": parameter.default is None,
    }


def _origin(function: StepFunction) -> str:
    return str(getattr(function, "__qualname__", type(function).__qualname__))


@dataclass(frozen=True)
class PythonStep:
    name: str
    function: StepFunction
    stretches: bool
    streams: bool = False

    def register(self) -> None:
        if self.streams and self.stretches:
            raise UsageError(f"step '{self.name}': a step that stretches time cannot stream")
        leading = ["sample_rate", "rng"] if self.streams else ["audio", "sample_rate", "rng"]
        parameters = list(inspect.signature(self.function).parameters.values())
        given, own = parameters[: len(leading)], parameters[len(leading) :]
        if (
            len(given) < len(leading)
            or given[-1].kind is inspect.Parameter.KEYWORD_ONLY
            or (self.streams and own and own[0].name == "rng")
        ):
            returns = ", and return a function of a frame" if self.streams else ""
            raise UsageError(
                f"step '{self.name}': its function must take ({', '.join(leading)}){returns}"
            )
        declared = [_declare(self.name, parameter, self.function) for parameter in own]

        def call(*first: object, seed: int, values: dict[str, Any]) -> Any:
            drawn = {each.name: values[each.name] for each in own if each.name in values}
            return self.function(*first, np.random.default_rng(seed), **drawn)

        def apply(audio: Samples, sample_rate: int, seed: int, values: dict[str, Any]) -> Samples:
            return self._checked(call(audio, sample_rate, seed=seed, values=values), len(audio))

        def start(rate: int, seed: int, values: dict[str, Any]) -> Callable[[Samples], Samples]:
            process = call(rate, seed=seed, values=values)
            if not callable(process):
                raise UsageError(f"the step '{self.name}' must return a function of a frame")
            return lambda frame: self._checked(process(frame), len(frame))

        earlier = _registered.get(self.name)
        if earlier == self:
            return
        # A notebook's cell may be run again, but another function may not take the name.
        replace = earlier is not None and _origin(earlier.function) == _origin(self.function)
        summary = (inspect.getdoc(self.function) or "").partition("\n")[0]
        run = start if self.streams else apply
        _native.register(self.name, summary, declared, run, self.streams, replace)
        _registered[self.name] = self

    def _checked(self, result: ArrayLike | None, size: int) -> Samples:
        if result is None:
            raise UsageError(f"the step '{self.name}' returned None; return the audio")
        samples = as_samples(result)
        if len(samples) != size and not self.stretches:
            advice = "if it stretches time evenly, register it with stretches=True"
            raise UsageError(
                f"the step '{self.name}' turned {size} samples into {len(samples)}, which would "
                f"leave word times wrong; {'return as many' if self.streams else advice}"
            )
        return samples


def python_steps_in(recipe: Mapping[str, Any]) -> Iterator[PythonStep]:
    for step in recipe.get("steps", ()):
        if step["type"] in _registered:
            yield _registered[step["type"]]
        else:
            yield from python_steps_in(step)


@overload
def register_step(
    function: _Function,
    /,
    *,
    name: str | None = None,
    stretches: bool = False,
    streams: bool = False,
) -> _Function: ...
@overload
def register_step(
    *, name: str | None = None, stretches: bool = False, streams: bool = False
) -> Callable[[_Function], _Function]: ...
def register_step(
    function: _Function | None = None,
    /,
    *,
    name: str | None = None,
    stretches: bool = False,
    streams: bool = False,
) -> _Function | Callable[[_Function], _Function]:
    """Lets recipes use `function(audio, sample_rate, rng, ...)` as a step of its name.

    It gets its own float32 copy of the clip, and returns the new audio. `rng` is a NumPy generator
    seeded like any other step's; draw from nothing else. Further parameters become the step's,
    so a recipe may give them ranges and choices. With `stretches` it may change the length, and
    labels are scaled to match.

    With `streams` it can be in a stream too. It is then `function(sample_rate, rng, ...)`, and
    returns a function from each frame to one of the same length, which keeps its own state. A
    whole clip goes through the same function, so its output must not depend on the frames' sizes.
    """

    def register(target: _Function) -> _Function:
        PythonStep(name or target.__name__, target, stretches, streams).register()
        return target

    return register if function is None else register(function)

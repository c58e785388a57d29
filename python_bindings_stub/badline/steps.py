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

StepFunction: TypeAlias = Callable[..., ArrayLike]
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

    def register(self) -> None:
        parameters = list(inspect.signature(self.function).parameters.values())
        if len(parameters) < 3 or parameters[2].kind is inspect.Parameter.KEYWORD_ONLY:
            raise UsageError(
                f"step '{self.name}': its function must take (audio, sample_rate, rng)"
            )
        declared = [_declare(self.name, parameter, self.function) for parameter in parameters[3:]]
        names = [parameter.name for parameter in parameters[3:]]

        def apply(audio: Samples, sample_rate: int, seed: int, values: dict[str, Any]) -> Samples:
            drawn = {name: values[name] for name in names if name in values}
            result = self.function(audio, sample_rate, np.random.default_rng(seed), **drawn)
            return self._checked(result, len(audio))

        earlier = _registered.get(self.name)
        if earlier == self:
            return
        # A notebook's cell may be run again, but another function may not take the name.
        replace = earlier is not None and _origin(earlier.function) == _origin(self.function)
        summary = (inspect.getdoc(self.function) or "").partition("\n")[0]
        _native.register(self.name, summary, declared, apply, replace)
        _registered[self.name] = self

    def _checked(self, result: ArrayLike | None, size: int) -> Samples:
        if result is None:
            raise UsageError(f"the step '{self.name}' returned None; return the audio")
        samples = as_samples(result)
        if len(samples) != size and not self.stretches:
            raise UsageError(
                f"the step '{self.name}' turned {size} samples into {len(samples)}, which would "
                "leave word times wrong; if it stretches time evenly, register it with "
                "stretches=True"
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
    function: _Function, /, *, name: str | None = None, stretches: bool = False
) -> _Function: ...
@overload
def register_step(
    *, name: str | None = None, stretches: bool = False
) -> Callable[[_Function], _Function]: ...
def register_step(
    function: _Function | None = None, /, *, name: str | None = None, stretches: bool = False
) -> _Function | Callable[[_Function], _Function]:
    """Lets recipes use `function(audio, sample_rate, rng, ...)` as a step of its name.

    It gets its own float32 copy of the clip, and returns the new audio. `rng` is a NumPy generator
    seeded like any other step's; draw from nothing else. Further parameters become the step's,
    so a recipe may give them ranges and choices. With `stretches` it may change the length, and
    labels are scaled to match.
    """

    def register(target: _Function) -> _Function:
        PythonStep(name or target.__name__, target, stretches).register()
        return target

    return register if function is None else register(function)

"""Settings that cannot be assigned, since workers and threads hold copies of them."""

import inspect

from badline.errors import UsageError


def _settings_of(kind: type) -> set[str]:
    own = (base for base in kind.__mro__ if base.__module__.startswith("badline."))
    return {name for base in own for name in inspect.signature(base).parameters}


class FixedSettings:
    """Refuses assignment to the name of any of the constructor's arguments."""

    def _fix(self, **settings: object) -> None:
        vars(self).update(settings)

    def __setattr__(self, name: str, value: object) -> None:
        if name in _settings_of(type(self)) and vars(self).get(name, self) is not value:
            kind = type(self).__name__
            advice = "call set_epoch(epoch)" if name == "epoch" else f"make a new {kind} with it"
            raise UsageError(f"{kind}.{name} cannot be assigned; {advice}")
        super().__setattr__(name, value)

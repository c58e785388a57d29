"""What badline raises. A message names the cause and what is allowed."""


class Error(Exception):
    """The base of badline's errors."""


class UsageError(Error, ValueError):
    """A bad recipe, manifest, trace, option or argument."""


class AudioError(Error, ValueError):
    """Audio that cannot be read or processed."""


class IoError(Error, OSError):
    """A read or a write that the system refused, such as on a full disk."""

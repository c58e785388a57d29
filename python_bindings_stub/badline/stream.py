"""A live call on its way through a graph."""

from typing import Any, NoReturn

from numpy import empty
from numpy.typing import ArrayLike

from badline._arrays import FLOAT32, Samples, as_samples, check_out, copied_into
from badline._checks import whole_number
from badline._core import stream as _native
from badline.errors import UsageError


class Stream:
    """One call, which `Graph.stream` makes. Its output is the same however the input is cut.

    One thread at a time may use a stream. Several streams run in parallel.
    """

    def __init__(self, native: _native.Stream) -> None:
        self._native = native

    def process(self, frame: ArrayLike, *, out: Samples | None = None) -> Samples:
        """Takes any number of mono samples, and gives the output up to `latency` before their end.

        With `out`, a flat float32 array of at least `output_size` samples, the result is a view
        of its start. If `frame` or `out` is refused, the stream is left as it was.
        """
        samples = as_samples(frame)
        if out is None:
            return self._native.process(samples, empty, FLOAT32)
        check_out(out, self._native.output_size(len(samples)))
        return copied_into(out, self._native.process(samples, empty, FLOAT32))

    def output_size(self, input_size: int) -> int:
        """How many samples the next `process` gives for this many."""
        return self._native.output_size(whole_number("input_size", input_size))

    def finish(self) -> Samples:
        """Ends the call, and gives the output that was held back."""
        return self._native.finish()

    @property
    def latency(self) -> int:
        """By how many output samples the output trails the input. It never changes."""
        return self._native.latency()

    @property
    def sample_rate(self) -> int:
        """Of the output."""
        return self._native.sample_rate()

    @property
    def trace(self) -> list[dict[str, Any]]:
        """What was drawn, and what has been measured so far."""
        return self._native.trace()

    def __reduce__(self) -> NoReturn:
        raise UsageError(
            "a stream cannot be pickled or copied, since its codecs are in the middle of a call; "
            "send the graph instead, and call graph.stream where the audio is"
        )

    def __repr__(self) -> str:
        return f"<Stream at {self.sample_rate} Hz, with a latency of {self.latency} samples>"

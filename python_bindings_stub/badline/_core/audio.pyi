import enum

from badline._arrays import Samples
from badline._checks import AnyPath

class Format(enum.Enum):
    wav = 0
    float = 1
    flac = 2

def load(path: AnyPath, offset_s: float, duration_s: float | None, /) -> tuple[Samples, int]: ...
def save(path: AnyPath, samples: Samples, sample_rate: int, format: Format | None, /) -> None: ...
def mix_channels(channels_by_samples: Samples, /) -> Samples: ...
def resample(samples: Samples, from_rate: int, to_rate: int, /) -> Samples: ...

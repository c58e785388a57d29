from badline._core import features
from badline._core.features import _Array

class LogMel:
    def __init__(self, log_mel: features.LogMel, device: int, /) -> None: ...
    def workspace_bytes(self, clips: int, width: int, /) -> int: ...
    def queue(
        self,
        audio: _Array,
        host_lengths: list[int] | None,
        device_lengths: _Array | None,
        out: _Array,
        frames: _Array,
        mels_last: bool,
        masks: features.SpecAugment | None,
        ids: list[str],
        epoch: int,
        workspace: _Array,
        stream: int,
        /,
    ) -> None: ...

def order_streams(first: int, then: int, device: int, /) -> None: ...
def masks_workspace_bytes(
    masks: features.SpecAugment, out: _Array, mels_last: bool, in_place: bool, /
) -> int: ...
def queue_masks(
    masks: features.SpecAugment,
    given: _Array,
    host_frames: list[int] | None,
    device_frames: _Array | None,
    out: _Array,
    mels_last: bool,
    ids: list[str],
    epoch: int,
    workspace: _Array | None,
    stream: int,
    device: int,
    /,
) -> None: ...

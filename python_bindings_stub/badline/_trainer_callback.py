"""Apart from badline.huggingface, whose Transform does not need transformers."""

import math
from typing import Any

from transformers import TrainerCallback

from badline._epoch import Epoch


class EpochCallback(TrainerCallback):  # type: ignore[misc]
    """Gives the Trainer's epoch to every adapter and to its own sampler, after a resume too.

    It also turns `remove_unused_columns` off, which would take away the audio and the ids.
    """

    def on_init_end(self, args: Any, state: Any, control: Any, **_: Any) -> None:
        args.remove_unused_columns = False

    def on_train_begin(self, args: Any, state: Any, control: Any, **_: Any) -> None:
        # From here it is counted: on a stream of unknown length, the Trainer's stays near 0.
        self._next = math.floor(state.epoch or 0)

    def on_epoch_begin(
        self, args: Any, state: Any, control: Any, train_dataloader: Any = None, **_: Any
    ) -> None:
        Epoch.announce(self._next)
        # To resume, the Trainer wraps its loader once more, and then fails to reach the sampler.
        if hasattr(train_dataloader, "set_epoch"):
            train_dataloader.set_epoch(self._next)
        self._next += 1

    def on_train_end(self, args: Any, state: Any, control: Any, **_: Any) -> None:
        Epoch.end_training()

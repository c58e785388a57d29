"""Files that workers can open by a path, and that no way of ending the process leaves behind."""

import atexit
import contextlib
import functools
import os
import tempfile
from pathlib import Path
from typing import IO


@functools.cache
def _folder(process: int) -> Path:
    folder = Path(tempfile.mkdtemp(prefix="badline-"))
    atexit.register(_remove, folder, process)
    return folder


def _remove(folder: Path, process: int) -> None:
    if process != os.getpid():  # A forked child leaves its parent's.
        return
    with contextlib.suppress(OSError):
        for link in list(folder.glob("*/*")):
            link.unlink()
        for part in list(folder.iterdir()):
            part.rmdir()
        folder.rmdir()


def linked(file: IO[bytes], digest: str, name: str) -> Path:
    """A link to a `TemporaryFile`, which lasts as long as this process: once for each digest."""
    link = _folder(os.getpid()) / digest / name
    if not link.exists():
        file.flush()
        link.parent.mkdir(parents=True, exist_ok=True)
        with contextlib.suppress(FileExistsError):
            link.symlink_to(f"/proc/{os.getpid()}/fd/{os.dup(file.fileno())}")
    return link

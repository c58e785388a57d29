"""A little transcribed speech to try badline on: `python -m badline.samples FOLDER`.

It is ten clips of English by two speakers, from CMU PocketSphinx's test data. Five are of a
public-domain LibriVox reading, and five name playing cards.
"""

import argparse
import json
import re
import sys
from pathlib import Path

from badline._checks import AnyPath
from badline.errors import Error, UsageError

__all__ = ["write"]

# An installed package has its own copy, if the machine that built it had Debian's.
_SOURCES = (Path(__file__).with_name("_samples"), Path("/usr/share/pocketsphinx/test/data"))
_TRANSCRIPTS = {"reader": "librivox/transcription", "dealer": "cards/cards.transcription"}


def _files() -> dict[str, bytes]:
    source = next((path for path in _SOURCES if (path / "librivox").is_dir()), None)
    if source is None:
        raise Error(
            "badline was built without its sample clips. On Debian or Ubuntu:\n"
            "  sudo apt-get install pocketsphinx-testdata"
        )
    files, manifest = {}, ""
    for speaker, name in _TRANSCRIPTS.items():
        listing = source / name
        lines = re.findall(r"<s> *(.*?) *</s> \((.*)\)", listing.read_text())
        for number, (text, stem) in enumerate(lines, 1):
            path = f"audio/{speaker}-{number}.wav"
            files[path] = listing.with_name(f"{stem}.wav").read_bytes()
            row = {"audio_filepath": path, "text": text, "speaker": speaker}
            manifest += json.dumps(row) + "\n"
    return files | {"clips.jsonl": manifest.encode()}


def write(folder: AnyPath) -> Path:
    """Writes the clips into `folder`, and returns the path of their manifest, `clips.jsonl`.

    A file that is there already with other contents is an error, and is left as it is.
    """
    files = {Path(folder, name): contents for name, contents in _files().items()}
    for path, contents in files.items():
        if path.exists() and path.read_bytes() != contents:
            raise UsageError(f"{path} exists, and is not badline's sample; choose another folder")
    for path, contents in files.items():
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(contents)
    return Path(folder, "clips.jsonl")


def _main() -> int:
    parser = argparse.ArgumentParser(prog="python -m badline.samples", description=__doc__)
    parser.add_argument("folder", help="where to write the clips and their manifest")
    try:
        print(f"Wrote {write(parser.parse_args().folder)}")
    except (Error, OSError) as error:
        print(f"badline: {error}", file=sys.stderr)
        return 2 if isinstance(error, UsageError) else 1
    return 0


if __name__ == "__main__":
    sys.exit(_main())

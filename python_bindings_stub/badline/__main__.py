"""The `badline` command."""

import signal
import sys

from badline._core import command


def main() -> int:
    # Python would hold Ctrl-C back until the command ended, and report a closed pipe as an error.
    if signal.getsignal(signal.SIGINT) is signal.default_int_handler:
        signal.signal(signal.SIGINT, signal.SIG_DFL)
    signal.signal(signal.SIGPIPE, signal.SIG_DFL)
    return command.run(sys.argv[1:])


if __name__ == "__main__":
    sys.exit(main())

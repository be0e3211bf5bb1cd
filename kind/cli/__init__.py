"""`kin`: the command line. Every command is a client of the daemon's socket."""

import io
import os
import sys
from collections.abc import Sequence

from kind.cli import parser
from kind.cli.failures import cause_of
from kind.cli.language import home_language
from kind.cli.terminal import warn
from kind.errors import KinError
from kind.home import Home
from kind.platforms import refuse_windows

_INTERRUPTED, _PIPE_CLOSED = 130, 141  # as a shell reports these signals


def main(argv: Sequence[str] | None = None) -> int:
    refuse_windows()
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    argv = sys.argv[1:] if argv is None else argv
    language = home_language(parser.home_argument(argv))
    options = parser.parse(argv, language)
    try:
        Home(options.home).require_safe_for_root()
        return options.run(options) or 0
    except KeyboardInterrupt:
        return _INTERRUPTED
    except BrokenPipeError:
        # Otherwise Python complains again as it flushes on exit.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return _PIPE_CLOSED
    except (KinError, OSError) as error:
        warn(f"kin: {cause_of(error, language)}")
        return 1

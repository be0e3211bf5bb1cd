"""A stand-in for launchctl, for one agent. Its state is files in HOME; REFUSE names a verb to fail.

As on a Mac, the agent is still loaded for a while after `bootout`, and cannot be loaded meanwhile.
A file `exiting` stands for a stopped daemon whose process outlasts the next `kickstart`.
"""

import fcntl
import os
import plistlib
import signal
import subprocess
import sys
from contextlib import suppress
from pathlib import Path

DOMAIN = f"gui/{os.getuid()}"
CALLS, LOADED, LEAVING, PID = (Path.home() / each for each in ("calls", "loaded", "leaving", "pid"))
EXITING = Path.home() / "exiting"


def is_alive():
    """The program inherits a lock on the file of its pid."""
    with PID.open("a") as file:
        try:
            fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            return True
    return False


def spawn():
    agent = plistlib.loads(LOADED.read_bytes())
    with Path(agent["StandardErrorPath"]).open("ab") as log, PID.open("w") as file:
        fcntl.flock(file, fcntl.LOCK_EX)
        program = subprocess.Popen(
            agent["ProgramArguments"],
            env=agent["EnvironmentVariables"],
            cwd="/",
            stdout=log,
            stderr=log,
            pass_fds=[file.fileno()],
        )
        file.write(str(program.pid))


def main(verb, target, file=None):
    if verb != "print":
        with CALLS.open("a") as calls:
            print(verb, file=calls)
    if verb == os.environ.get("REFUSE"):
        sys.exit("it cannot be done")
    if verb == "bootstrap":
        if target != DOMAIN or LOADED.exists():
            sys.exit("Bootstrap failed: 5: Input/output error")
        LOADED.write_bytes(Path(file).read_bytes())
    elif (verb, target) in (("print", DOMAIN), ("enable", f"{DOMAIN}/local.kin")):
        pass
    elif target != f"{DOMAIN}/local.kin" or not LOADED.exists():
        sys.exit("Could not find service")
    elif verb == "bootout":
        LEAVING.touch()
        if is_alive():
            with suppress(ProcessLookupError):
                os.kill(int(PID.read_text()), signal.SIGTERM)
    elif verb == "kickstart" and EXITING.exists():
        EXITING.unlink()
    elif verb == "kickstart" and not is_alive():
        spawn()
    elif verb == "print" and LEAVING.exists() and not is_alive():
        LEAVING.unlink()
        LOADED.unlink()


if __name__ == "__main__":
    main(*sys.argv[1:])

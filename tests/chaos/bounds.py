"""What Linux lets a test impose on a process that it started, and read of it."""

import os
import resource
from pathlib import Path

_MEMORY_CAP = 512 * 1024**2
_STACK_BYTES = 8 * 1024**2
_OWN_THREADS = 20


def cap_memory(pid, most=_MEMORY_CAP):
    resource.prlimit(pid, resource.RLIMIT_DATA, (most, most))


def cap_daemon(pid, connections=0):
    """Each thread's stack counts against the cap, though it is hardly touched."""
    cap_memory(pid, _MEMORY_CAP + (_OWN_THREADS + connections) * _STACK_BYTES)


def cap_files(pid, most):
    """Every write beyond this offset of a file fails."""
    resource.prlimit(pid, resource.RLIMIT_FSIZE, (most, resource.RLIM_INFINITY))


def cpu_s(pid):
    user, system = Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()[11:13]
    return (int(user) + int(system)) / os.sysconf("SC_CLK_TCK")

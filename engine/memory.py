"""How much memory there is, and refusing work that cannot fit before any of it is allocated."""

import ctypes
import platform
from contextlib import suppress
from pathlib import Path

import psutil

from .errors import WordlabError


def machine_memory() -> int:
    total = int(psutil.virtual_memory().total)
    with suppress(OSError, ValueError):  # a container may be allowed less than the machine has
        return min(total, int(Path("/sys/fs/cgroup/memory.max").read_text()))
    return total


def memory_left() -> int:
    """The machine's memory, or what is left of a limit on this process, such as `ulimit -v` sets."""
    if not hasattr(psutil, "RLIMIT_AS"):  # only Linux and FreeBSD enforce one
        return machine_memory()
    process = psutil.Process()
    limit = process.rlimit(psutil.RLIMIT_AS)[0]
    return machine_memory() if limit < 0 else min(machine_memory(), limit - int(process.memory_info().vms))


def memory_in_use() -> int:
    """By this process and its workers. Pages of libraries and files, which the system can drop, do not count."""
    server = psutil.Process()
    used = 0
    for process in (server, *server.children(recursive=True)):
        with suppress(psutil.Error):  # it has just ended
            info = process.memory_info()
            used += info.rss - getattr(info, "shared", 0)
    return used


def release_freed_memory() -> None:
    """glibc keeps what arrays have freed, a few hundred megabytes on a busy server, until it is told to let go."""
    if platform.libc_ver()[0] == "glibc":
        ctypes.CDLL(None).malloc_trim(0)


def check_memory(needed: float, what: str, allowed: float | None = None) -> None:
    allowed = allowed or machine_memory()
    if needed > allowed:
        raise WordlabError(
            "{what} would need about {needed:,.2f} GB of memory, and the limit here is {allowed:,.2f} GB. "
            "Raise the minimum count, or lower the vocabulary cap, the window or the dimensions.",
            what=what,
            needed=needed / 1000000000.0,
            allowed=allowed / 1000000000.0,
        )

"""Leases: files that show any node that a process is alive, and that expire however the process ends.

The holder locks the file, and also updates its mtime as a heartbeat. The lock is exact on one host. The heartbeat
serves between hosts, since a file system may keep locks local to each node, and where locks are unsupported.

filelock's `SoftFileLease` does not fit: a contender must observe it for a whole lease duration, it stores the host
name, and it replaces a foreign file at its path. `FileLock` has no heartbeat.
"""

import atexit
import errno
import hashlib
import os
import socket
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import IO

from filelock import lock_descriptor

LEASE_SECONDS = 30
_HEARTBEAT_SECONDS = 2
# NFS returns EBADF for a file that is not open for writing.
_UNSUPPORTED_ERRNOS = (errno.ENOLCK, errno.ENOSYS, errno.EOPNOTSUPP, errno.EBADF)


def is_lease_held(path: Path) -> bool:
    """Return whether a live process holds the lease at `path`. Change no file."""
    try:
        with path.open("r+b" if os.access(path, os.W_OK) else "rb") as file:
            is_released = _lock_if_supported(file) and file.read() in (_hash_host_name(), b"")
            return not is_released and time.time() - os.fstat(file.fileno()).st_mtime < LEASE_SECONDS
    except FileNotFoundError:
        return False
    except BlockingIOError:
        return True


def acquire_lease(path: Path, on_deleted: Callable[[], object] = lambda: None) -> None:
    """Hold the lease at `path` until this process ends. Raise BlockingIOError if another process holds it.

    The heartbeat thread calls `on_deleted` if the file disappears.
    """
    if is_lease_held(path):
        raise BlockingIOError
    file = path.open("ab", buffering=0)
    _lock_if_supported(file)
    file.truncate(0)
    file.write(_hash_host_name())
    released = threading.Event()

    def send_heartbeats() -> None:
        while not released.wait(_HEARTBEAT_SECONDS):
            try:
                os.utime(path)
            except FileNotFoundError:
                on_deleted()
            except OSError:
                pass  # a file server may be temporarily unavailable

    def release_lease() -> None:
        released.set()
        heartbeat_thread.join()
        with suppress(OSError), file:
            os.utime(path, (0, 0))

    heartbeat_thread = threading.Thread(target=send_heartbeats, daemon=True)
    heartbeat_thread.start()
    atexit.register(release_lease)


def is_lease_path(path: Path) -> bool:
    """Return whether `path` is absent or a lease file, so that `acquire_lease` overwrites no other data."""
    return not path.exists() or (path.is_file() and path.stat().st_size in (0, len(_hash_host_name())))


def _lock_if_supported(file: IO[bytes]) -> bool:
    """Lock `file` until it is closed, or return False if that is unsupported. Raise BlockingIOError on contention."""
    try:
        if lock_descriptor(file.fileno(), blocking=False):
            return True
    except OSError as error:
        if error.errno in _UNSUPPORTED_ERRNOS:
            return False
        raise
    raise BlockingIOError


def _hash_host_name() -> bytes:
    # A results directory must not reveal the host name.
    return hashlib.sha256(socket.gethostname().encode()).digest()

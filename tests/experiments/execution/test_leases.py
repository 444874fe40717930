"""A lease expires when its holder ends, on any file system."""

import errno
import fcntl
import os
import socket
import subprocess
import sys
import time

import pytest
from pipeline_runs import wait_until

from goodarms.experiments.execution.leases import LEASE_SECONDS, is_lease_held

pytestmark = pytest.mark.slow

HOLDER_SCRIPT = """
import pathlib, sys
from goodarms.experiments.execution.leases import acquire_lease

acquire_lease(pathlib.Path(sys.argv[1]))
print()
input()
"""


@pytest.fixture
def held_lease(tmp_path):
    command = [sys.executable, "-u", "-c", HOLDER_SCRIPT, tmp_path / "lease"]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as holder:
        holder.stdout.readline()
        yield tmp_path / "lease", holder
        holder.kill()


@pytest.fixture(params=[errno.ENOLCK, errno.ENOSYS, errno.EOPNOTSUPP, errno.EBADF, "another node"])
def no_shared_locks(request, monkeypatch):
    def fake_flock(*arguments):
        if request.param != "another node":
            raise OSError(request.param, "no locks")

    monkeypatch.setattr(fcntl, "flock", fake_flock)
    if request.param == "another node":
        monkeypatch.setattr(socket, "gethostname", lambda: "elsewhere")


def test_lease_is_released_at_once_by_kill_on_same_host(held_lease):
    lease, holder = held_lease
    assert is_lease_held(lease)
    holder.kill()
    holder.wait()
    assert not is_lease_held(lease)


def test_lease_expires_after_kill_without_shared_locks(held_lease, no_shared_locks, monkeypatch):
    lease, holder = held_lease
    holder.kill()
    holder.wait()
    assert is_lease_held(lease)
    expiry_time = time.time() + LEASE_SECONDS
    monkeypatch.setattr(time, "time", lambda: expiry_time)
    assert not is_lease_held(lease)


def test_lease_is_renewed_and_released_without_shared_locks(held_lease, no_shared_locks):
    lease, holder = held_lease
    os.utime(lease, (0, 0))
    wait_until(lambda: is_lease_held(lease), holder)
    holder.communicate(b"\n")
    assert not is_lease_held(lease)


def test_is_lease_held_changes_no_file(tmp_path):
    path = tmp_path / "lease"
    assert not is_lease_held(path) and not path.exists()
    path.write_bytes(b"other data")
    os.utime(path, (1, 1))
    assert not is_lease_held(path)
    assert (path.read_bytes(), path.stat().st_mtime) == (b"other data", 1)

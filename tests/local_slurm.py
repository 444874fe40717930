"""A temporary Slurm cluster of two nodes on loopback, with no systemd and no accounting. It needs root."""

import os
import shutil
import socket
import subprocess
import tempfile
import time
from contextlib import ExitStack, contextmanager
from pathlib import Path

NODES = ("first", "second")
_PROGRAMS = ("munged", "mungekey", "slurmctld", "slurmd", "sbatch", "srun")
_CONFIG_TEMPLATE = """\
ClusterName=local
SlurmctldHost={host}(127.0.0.1)
SlurmctldPort={ports[0]}
CommunicationParameters=NoCtldInAddrAny,NoInAddrAny
SlurmUser=root
AuthInfo=socket={directory}/munge.socket
StateSaveLocation={directory}
SlurmdSpoolDir={directory}/%n
SlurmctldPidFile={directory}/slurmctld.pid
SlurmdPidFile={directory}/%n.pid
ProctrackType=proctrack/linuxproc
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU
SchedulerParameters=batch_sched_delay=0
SlurmdParameters=config_overrides
MinJobAge=3600
PreemptType=preempt/partition_prio
PreemptMode=CANCEL
NodeName=first NodeHostname={host} NodeAddr=127.0.0.1 Port={ports[1]} CPUs=1 RealMemory=16000
NodeName=second NodeHostname={host} NodeAddr=127.0.0.1 Port={ports[2]} CPUs=1 RealMemory=16000
PartitionName=debug Nodes=ALL Default=YES State=UP
PartitionName=urgent Nodes=ALL PriorityTier=2 State=UP
"""


class SlurmUnavailableError(Exception):
    """This host cannot run the cluster."""


@contextmanager
def start_local_slurm():
    """Yield the environment in which Slurm's commands reach this cluster."""
    _validate_host()
    with ExitStack() as stack:
        # munged requires a short, world-searchable path, which pytest's tmp_path is not.
        directory = Path(stack.enter_context(tempfile.TemporaryDirectory(dir="/tmp")))
        directory.chmod(0o755)
        environment = _write_config(directory)
        log = stack.enter_context((directory / "daemons.log").open("w"))

        def start_daemon(*command):
            daemon = subprocess.Popen(command, env=environment, stdout=log, stderr=log)
            stack.callback(daemon.wait)
            stack.callback(daemon.terminate)

        def read_output(*command):
            return subprocess.run(command, env=environment, capture_output=True, text=True).stdout.strip()

        def wait_until(condition):
            deadline = time.monotonic() + 60
            while not condition():
                if time.monotonic() > deadline:
                    raise SlurmUnavailableError(f"Slurm does not respond: {Path(log.name).read_text()}")
                time.sleep(0.2)

        subprocess.run(["mungekey", "--create", f"--keyfile={directory}/munge.key"], check=True)
        files = [f"--{kind}-file={directory}/munge.{kind}" for kind in ("key", "pid", "seed")]
        start_daemon("munged", "--foreground", f"--socket={directory}/munge.socket", *files)
        wait_until((directory / "munge.socket").exists)
        start_daemon("slurmctld", "-D")
        for node in NODES:
            (directory / node).mkdir()
            start_daemon("slurmd", "-D", "-N", node)
        wait_until(lambda: read_output("sinfo", "--noheader", "--format=%T") == "idle")
        stack.callback(wait_until, lambda: not read_output("squeue", "--noheader"))
        stack.callback(read_output, "scancel", "--me")
        yield environment


def _validate_host():
    if missing := [program for program in _PROGRAMS if not shutil.which(program)]:
        raise SlurmUnavailableError(f"not installed: {', '.join(missing)}")
    if os.geteuid() != 0:
        raise SlurmUnavailableError("starting Slurm needs root")
    # The daemons listen on the address of the host's name.
    try:
        address = socket.gethostbyname(socket.gethostname())
    except OSError as error:
        raise SlurmUnavailableError(f"the host's name has no address: {error}") from None
    if not address.startswith("127."):
        raise SlurmUnavailableError("the host's name is not a loopback address")


def _write_config(directory):
    with ExitStack() as stack:
        ports = [
            stack.enter_context(socket.create_server(("127.0.0.1", 0))).getsockname()[1] for _ in range(3)
        ]
    config_path = directory / "slurm.conf"
    config_path.write_text(
        _CONFIG_TEMPLATE.format(host=socket.gethostname().split(".")[0], ports=ports, directory=directory)
    )
    # The jobstep plugin drops SLURM_CONF before it calls srun.
    srun = directory / "bin" / "srun"
    srun.parent.mkdir()
    srun.write_text(f'#!/bin/sh\nSLURM_CONF={config_path} exec {shutil.which("srun")} "$@"\n')
    srun.chmod(0o755)
    return os.environ | {"SLURM_CONF": str(config_path), "PATH": f"{srun.parent}:{os.environ['PATH']}"}

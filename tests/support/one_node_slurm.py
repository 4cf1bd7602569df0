"""A real Slurm with one node, on loopback, in a folder of its own."""

import os
import shlex
import shutil
import socket
import subprocess
from contextlib import ExitStack, contextmanager

from gated import wait_for

_PATH = f"{os.environ['PATH']}:/usr/sbin"
_PROGRAMS = ["munged", "mungekey", "slurmctld", "slurmd", "sbatch", "srun"]
_SETTINGS = """\
ClusterName=local
SlurmctldHost={host}(127.0.0.1)
SlurmctldPort={ports[0]}
SlurmdPort={ports[1]}
CommunicationParameters=NoCtldInAddrAny,NoInAddrAny
SlurmUser=root
SlurmdUser=root
AuthType=auth/munge
AuthInfo=socket={folder}/munge.sock
StateSaveLocation={folder}/state
SlurmdSpoolDir={folder}/spool
SlurmctldPidFile={folder}/slurmctld.pid
SlurmdPidFile={folder}/slurmd.pid
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
JobAcctGatherType=jobacct_gather/none
AccountingStorageType=accounting_storage/none
MpiDefault=none
SelectType=select/cons_tres
SelectTypeParameters=CR_Core_Memory
ReturnToService=2
MailProg=/bin/true
KillWait=2
MinJobAge=600
SlurmdParameters=config_overrides
SchedulerParameters=batch_sched_delay=0,sched_min_interval=0,sched_interval=1
NodeName={host} NodeAddr=127.0.0.1 CPUs=8 RealMemory=16000 State=UNKNOWN
PartitionName=debug Nodes={host} Default=YES MaxTime=INFINITE State=UP
PartitionName=other Nodes={host} MaxTime=INFINITE State=UP
"""


def why_slurm_cannot_run():
    if not all(shutil.which(program, path=_PATH) for program in _PROGRAMS):
        return "Slurm is not installed (Debian: slurm-wlm and munge), so clusters are not tested"
    return "starting a Slurm node needs root, so clusters are not tested" if os.getuid() else None


def free_ports(count):
    with ExitStack() as stack:
        servers = [
            stack.enter_context(socket.create_server(("127.0.0.1", 0))) for _ in range(count)
        ]
        return [server.getsockname()[1] for server in servers]


@contextmanager
def running_slurm(folder):
    """Give the environment variables with which commands reach it."""
    for name in ("state", "spool", "bin"):
        (folder / name).mkdir()
    host, settings = socket.gethostname().partition(".")[0], folder / "slurm.conf"
    settings.write_text(_SETTINGS.format(host=host, ports=free_ports(2), folder=folder))
    (folder / "cgroup.conf").write_text("CgroupPlugin=cgroup/v1\n")
    # The executor drops SLURM_CONF, and srun would then ask DNS for a controller.
    srun = shlex.join(["env", f"SLURM_CONF={settings}", shutil.which("srun", path=_PATH)])
    (folder / "bin" / "srun").write_text(f'#!/bin/sh\nexec {srun} "$@"\n')
    (folder / "bin" / "srun").chmod(0o755)
    variables = {"SLURM_CONF": str(settings), "PATH": f"{folder / 'bin'}:{_PATH}"}
    environment, daemons = os.environ | variables, []

    def ask(*line):
        return subprocess.run(line, env=environment, capture_output=True, text=True).stdout

    def while_all_run(condition):
        def check():
            assert all(one.poll() is None for one in daemons), (folder / "log").read_text()
            return condition()

        wait_for(check)

    with ExitStack() as stack:
        log = stack.enter_context((folder / "log").open("w"))

        def start(*line):
            daemon = subprocess.Popen(line, env=environment, stdout=log, stderr=log, cwd=folder)
            daemons.append(stack.enter_context(daemon))
            stack.callback(daemon.terminate)

        ask("mungekey", "--create", f"--keyfile={folder}/munge.key")
        files = {"key-file": "key", "socket": "sock", "pid-file": "pid", "seed-file": "seed"}
        options = [f"--{option}={folder}/munge.{ending}" for option, ending in files.items()]
        start("munged", "--foreground", *options)
        while_all_run((folder / "munge.sock").exists)
        start("slurmctld", "-D")
        start("slurmd", "-D")
        while_all_run(lambda: "idle" in ask("sinfo", "--noheader", "--format=%t"))
        try:
            yield variables
        finally:
            if left := ask("squeue", "--noheader", "--format=%i").split():
                ask("scancel", *left)
                wait_for(lambda: not ask("squeue", "--noheader"))

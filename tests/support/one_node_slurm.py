"""A real Slurm with one node, on loopback, in a folder of its own. It is set up as a site's is."""

import os
import re
import shlex
import shutil
import signal
import socket
import subprocess
from contextlib import ExitStack, contextmanager

import psutil
from gated import wait_for

USER, ACCOUNT = "nobody", "lab"

_PATH = f"{os.environ['PATH']}:/usr/sbin"
_PROGRAMS = ["munged", "mariadbd", "slurmdbd", "slurmctld", "slurmd", "sbatch"]
_COMMON = """\
SlurmUser=root
AuthType=auth/munge
AuthInfo=socket={folder}/munge.sock
CommunicationParameters=NoCtldInAddrAny,NoInAddrAny
"""
_SETTINGS = """\
ClusterName=local
SlurmctldHost={host}(127.0.0.1)
SlurmctldPort={ports[0]}
SlurmdPort={ports[1]}
SlurmdUser=root
StateSaveLocation={folder}/state
SlurmdSpoolDir={folder}/spool
SlurmctldPidFile={folder}/slurmctld.pid
SlurmdPidFile={folder}/slurmd.pid
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
MpiDefault=none
SelectType=select/cons_tres
SelectTypeParameters=CR_Core_Memory
ReturnToService=2
MailProg=/bin/true
KillWait=2
SlurmdParameters=config_overrides
SchedulerParameters=batch_sched_delay=0,sched_min_interval=0,sched_interval=1
PreemptType=preempt/partition_prio
PreemptMode=CANCEL
NodeName={host} NodeAddr=127.0.0.1 CPUs=8 RealMemory=16000 State=UNKNOWN
PartitionName=DEFAULT Nodes={host} MaxTime=INFINITE State=UP
PartitionName=debug Default=YES
PartitionName=other
PartitionName=grace GraceTime=60
PartitionName=requeue PreemptMode=REQUEUE
PartitionName=urgent PriorityTier=2
"""
_ACCOUNTING = """\
AccountingStorageType=accounting_storage/slurmdbd
AccountingStorageHost=127.0.0.1
AccountingStoragePort={ports[2]}
AccountingStoragePass={folder}/munge.sock
AccountingStorageEnforce=associations,limits,qos
"""
_DATABASE = """\
DbdHost={host}
DbdAddr=127.0.0.1
DbdPort={ports[2]}
PidFile={folder}/slurmdbd.pid
StorageType=accounting_storage/mysql
StorageHost=localhost
StorageUser=root
"""


def why_slurm_cannot_run():
    if not all(shutil.which(program, path=_PATH) for program in _PROGRAMS):
        packages = "slurm-wlm, slurmdbd, mariadb-server and munge"
        return f"Slurm is not installed (Debian: {packages}), so clusters are not tested"
    return "starting a Slurm node needs root, so clusters are not tested" if os.getuid() else None


def snakemakes_log(out):
    return (out / "work" / "logs" / "snakemake.log").read_text()


def submissions(out):
    """Return the ids of the jobs that the folder's last run submitted."""
    return re.findall(r"submitted with SLURM jobid (\d+)", snakemakes_log(out))


def free_ports(count):
    with ExitStack() as stack:
        servers = [
            stack.enter_context(socket.create_server(("127.0.0.1", 0))) for _ in range(count)
        ]
        return [server.getsockname()[1] for server in servers]


@contextmanager
def running_slurm(folder, accounting=True, **settings):
    with ExitStack() as stack:
        slurm = Slurm(folder, stack, accounting, {"MaxArraySize": 0} | settings)
        try:
            yield slurm
        finally:
            slurm.cancel_all()


class Slurm:
    """Its methods act as the site's administrator."""

    def __init__(self, folder, stack, accounting, settings):
        self._folder, self._stack, self._daemons = folder, stack, {}
        self._log = stack.enter_context((folder / "log").open("w"))
        # With these, commands reach it.
        self.variables = {"SLURM_CONF": str(folder / "slurm.conf"), "PATH": f"{folder}/bin:{_PATH}"}
        self._environment = os.environ | self.variables | {"MYSQL_UNIX_PORT": f"{folder}/db/sock"}
        self._write_files(accounting, settings)
        self._start_munge()
        if accounting:
            self._start_accounting()
        self._start("slurmctld", "-D")
        self._start("slurmd", "-D")
        self._wait_for(lambda: "idle" in self._answer("sinfo", "--noheader", "--format=%t"))

    def do(self, *line):
        done = subprocess.run(line, env=self._environment, capture_output=True, text=True)
        assert done.returncode == 0, done.stdout + done.stderr
        return done.stdout

    def queue(self):
        """Return the partition, cores, minutes and memory of each of the user's jobs, by its id."""
        rows = self.do("squeue", f"--user={USER}", "--noheader", "--format=%i %P %C %l %m")
        return {job: tuple(asked) for job, *asked in map(str.split, rows.splitlines())}

    def endings(self, jobs):
        """Return the first word of each job's state in the accounting."""
        chosen = f"--jobs={','.join(jobs)}"
        rows = self.do("sacct", "--allocations", "--noheader", chosen, "--format=State%30")
        return [row.split()[0] for row in rows.splitlines()]

    def cancel_all(self):
        if left := self.do("squeue", "--noheader", "--format=%i").split():
            self._answer("scancel", *left)
            wait_for(lambda: not self.do("squeue", "--noheader"))

    def limit_submitted_jobs(self, count):
        """-1 lifts the limit."""
        self._answer("sacctmgr", "-i", "modify", "user", USER, "set", f"MaxSubmitJobs={count}")
        line = "scontrol", "--oneliner", "show", "assoc_mgr", f"users={USER}", "flags=assoc"
        shown = f"MaxSubmitJobs={count}(" if count >= 0 else "MaxSubmitJobs= "
        wait_for(lambda: any(USER in row and shown in row for row in self.do(*line).splitlines()))

    @contextmanager
    def node_taken(self):
        """Run an urgent job on the whole node, which pre-empts the others."""
        options = "--parsable", "--partition=urgent", "--cpus-per-task=8", "--output=/dev/null"
        job = self.do("sbatch", *options, "--mem=1", "--wrap=sleep 1000").strip()
        wait_for(lambda: self.do("squeue", "--noheader", f"--jobs={job}", "--states=RUNNING"))
        yield
        self.do("scancel", job)

    @contextmanager
    def controller_stopped(self):
        controller = self._daemons.pop("slurmctld")
        controller.terminate()
        controller.wait()
        try:
            yield
        finally:
            self._start("slurmctld", "-D")
            self._wait_for(lambda: self._answer("sinfo"))

    @contextmanager
    def controller_busy(self):
        """It takes requests, and answers them only afterwards."""
        self._daemons["slurmctld"].send_signal(signal.SIGSTOP)
        try:
            yield
        finally:
            self._daemons["slurmctld"].send_signal(signal.SIGCONT)

    def add_cluster(self, name):
        """Add a cluster to the site. Its node never starts, so its jobs stay in the queue."""
        folder = self._folder / name
        folder.mkdir()
        text = (self._folder / "slurm.conf").read_text()
        own = {
            "ClusterName": name,
            "StateSaveLocation": folder,
            "SlurmctldPidFile": folder / "slurmctld.pid",
            **dict(zip(["SlurmctldPort", "SlurmdPort"], free_ports(2), strict=True)),
        }
        for setting, value in own.items():
            text = re.sub(rf"(?m)^{setting}=.*", f"{setting}={value}", text)
        (folder / "slurm.conf").write_text(text)
        self._add_to_accounting(name)
        self._start("env", f"SLURM_CONF={folder}/slurm.conf", "slurmctld", "-D")
        self._wait_for(lambda: "debug" in self._answer("sinfo", f"--clusters={name}"))

    def listening_addresses(self):
        processes = [psutil.Process(daemon.pid) for daemon in self._daemons.values()]
        connections = [link for process in processes for link in process.net_connections()]
        return {link.laddr.ip for link in connections if link.status == psutil.CONN_LISTEN}

    def _write_files(self, accounting, settings):
        folder = self._folder
        for name in ("state", "spool", "bin"):
            (folder / name).mkdir()
        host = socket.gethostname().partition(".")[0]
        values = {"host": host, "ports": free_ports(3), "folder": folder}
        text = (_COMMON + _SETTINGS + (_ACCOUNTING if accounting else "")).format(**values)
        text += "".join(f"{name}={value}\n" for name, value in settings.items())
        (folder / "slurm.conf").write_text(text)
        (folder / "slurmdbd.conf").touch(mode=0o600)
        (folder / "slurmdbd.conf").write_text((_COMMON + _DATABASE).format(**values))
        (folder / "cgroup.conf").write_text("CgroupPlugin=cgroup/v1\n")
        # The executor drops SLURM_CONF, and srun would then ask DNS for a controller.
        srun = ["env", f"SLURM_CONF={folder}/slurm.conf", shutil.which("srun", path=_PATH)]
        (folder / "bin" / "srun").write_text(f'#!/bin/sh\nexec {shlex.join(srun)} "$@"\n')
        (folder / "bin" / "srun").chmod(0o755)

    def _start_munge(self):
        self.do("mungekey", "--create", f"--keyfile={self._folder}/munge.key")
        files = {"key-file": "key", "socket": "sock", "pid-file": "pid", "seed-file": "seed"}
        options = [f"--{option}={self._folder}/munge.{ending}" for option, ending in files.items()]
        self._start("munged", "--foreground", *options)
        self._wait_for((self._folder / "munge.sock").exists)

    def _start_accounting(self):
        options = "--no-defaults", "--user=root", f"--datadir={self._folder}/db"
        self.do("mariadb-install-db", *options, "--skip-test-db", "--innodb-log-file-size=4M")
        self._start("mariadbd", *options, "--skip-networking", f"--socket={self._folder}/db/sock")
        self._wait_for((self._folder / "db" / "sock").exists)
        self._start("slurmdbd", "-D")
        self._wait_for(lambda: self._answer("sacctmgr", "list", "cluster"))
        self._add_to_accounting("local")

    def _add_to_accounting(self, cluster):
        add, there = ("sacctmgr", "-i", "add"), f"cluster={cluster}"
        self.do(*add, "cluster", cluster)
        self.do(*add, "account", ACCOUNT, there)
        self.do(*add, "user", USER, f"account={ACCOUNT}", there)

    def _start(self, *line):
        output = {"stdout": self._log, "stderr": self._log}
        daemon = subprocess.Popen(line, env=self._environment, cwd=self._folder, **output)
        self._daemons[line[0]] = self._stack.enter_context(daemon)
        self._stack.callback(daemon.terminate)

    def _answer(self, *line):
        return subprocess.run(line, env=self._environment, capture_output=True, text=True).stdout

    def _wait_for(self, condition):
        def check():
            all_run = all(daemon.poll() is None for daemon in self._daemons.values())
            assert all_run, (self._folder / "log").read_text()
            return condition()

        wait_for(check)

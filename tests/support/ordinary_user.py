"""Run commands as a user who is not root, and can write neither a home nor the installation."""

import json
import os
import pwd
import shutil
import stat
import subprocess
import sys
import sysconfig
from contextlib import contextmanager
from pathlib import Path

from gated import ending_of, started
from making import ROOT
from one_node_slurm import USER
from platformdirs import user_cache_dir
from studies import copy_of_checkout


def install_for_everyone(folder):
    """Copy Python and tomfit, which may lie in root's home. Return the variables that use them."""
    library, base = Path(sysconfig.get_path("stdlib")), Path(sys.base_prefix)
    unused = shutil.ignore_patterns("site-packages", "test", "config-*", "*.opt-?.pyc")
    shutil.copytree(library, folder / "lib" / library.name, ignore=unused)
    for shared in base.glob("lib/libpython*.so*"):
        shutil.copy(shared, folder / "lib")
    (folder / "bin").mkdir()
    shutil.copy(sys.executable, folder / "bin" / "python")

    packages = Path(sysconfig.get_path("purelib"))
    if not all(path.stat().st_mode & stat.S_IXOTH for path in packages.parents):
        packages = shutil.copytree(packages, folder / "packages")
    package, _ = copy_of_checkout(folder)
    shutil.copytree(ROOT / "config", folder / "config")

    # Filled caches spare each test half a minute.
    caches = folder / "caches"
    shutil.copytree(os.environ.get("NUMBA_CACHE_DIR") or user_cache_dir("tomfit"), caches)
    subprocess.run(["chown", "-R", USER, caches], check=True)
    return {
        "PYTHONPATH": f"{package.parent}:{packages}",
        "LD_LIBRARY_PATH": f"{folder / 'lib'}:{base / 'lib'}",
        "NUMBA_CACHE_DIR": str(caches),
        "MPLCONFIGDIR": str(caches / "matplotlib"),
    }


class User:
    """All that is in `folder` is the user's."""

    def __init__(self, folder, installation, variables):
        self.folder, self.installation = folder, installation
        self.set_dask_site({})
        self.variables = variables | {
            "HOME": str(installation),
            "LOGNAME": USER,
            "LANG": "C.UTF-8",
            "OPENBLAS_NUM_THREADS": "1",
            "DASK_CONFIG": str(folder / "dask.yaml"),
        }

    def set_dask_site(self, settings):
        # Dask's scheduler and workers would listen on every interface.
        loopback = {
            "scheduler-options": {"host": "127.0.0.1"},
            "worker-extra-args": ["--host 127.0.0.1"],
        }
        site = {"jobqueue": {"slurm": loopback | settings}}
        (self.folder / "dask.yaml").write_text(json.dumps(site))

    def write_profile(self, name="profile", **settings):
        (self.folder / name).mkdir(parents=True)
        polls = {"slurm-init-seconds-before-status-checks": 1, "seconds-between-status-checks": 1}
        (self.folder / name / "config.yaml").write_text(json.dumps(polls | settings))
        return self.folder / name

    @contextmanager
    def started(self, *arguments, gate=None, **options):
        subprocess.run(["chown", "-R", USER, self.folder], check=True)
        with started(
            *arguments,
            python=self.installation / "bin" / "python",
            env=self.variables | (gate.variables if gate else {}),
            user=USER,
            group=pwd.getpwnam(USER).pw_gid,
            extra_groups=[],
            **{"cwd": self.folder} | options,
        ) as run:
            yield run

    def command(self, *arguments, succeeds=True, **options):
        """Return what it prints."""
        with self.started(*arguments, **options) as run:
            status, printed = ending_of(run)
        assert (status == 0) == succeeds, printed
        return printed

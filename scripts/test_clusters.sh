#!/usr/bin/env bash
# Run all the cluster tests, with those that CI leaves out. Further arguments go to pytest.
# It needs root and Debian's slurm-wlm, slurmdbd, mariadb-server and munge.
set -euo pipefail
cd "$(dirname "$0")/.."

# As in CI, a Slurm that cannot be started is a failure, and no reason to skip.
CI=true uv run pytest --slow -n 0 tests/workflow/cluster/{test_*,cases_outside_ci}.py "$@"

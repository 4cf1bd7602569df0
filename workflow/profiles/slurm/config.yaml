# What `tomfit run --profile` starts from. A profile of your own is laid over it, key by key.
executor: slurm
jobs: 100
# Each retry asks for twice the time and memory.
retries: 2
# One failure should not waste the places that other jobs hold in the queue.
keep-going: true
# For a file written on a node to show on a shared disk.
latency-wait: 60
slurm-init-seconds-before-status-checks: 10
slurm-pass-command-as-script: true
# `tomfit clean` removes logs; the executor would also remove files that it did not write.
slurm-delete-logfiles-older-than: 0

# What `tomfit run --profile` starts from. A profile of your own is laid over it, key by key.
executor: slurm
jobs: 100
# Each retry asks for twice the time and memory.
retries: 2
# One failure should not waste the places that other jobs hold in the queue.
keep-going: true
# For a file written on a node to show on a shared disk.
latency-wait: 60
# All but source-cache, which is in the home folder. Compute nodes may be unable to write there.
shared-fs-usage:
  - input-output
  - persistence
  - software-deployment
  - software-deployment-cache
  - sources
  - storage-local-copies
slurm-init-seconds-before-status-checks: 10
slurm-pass-command-as-script: true
# `tomfit clean` removes logs; the executor would also remove files that it did not write.
slurm-delete-logfiles-older-than: 0

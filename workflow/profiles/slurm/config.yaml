# docs/cluster.md is the manual. profiles/default applies too.
executor: slurm
jobs: 100
local-cores: 2
# Each attempt asks for more memory and time.
retries: 2
keep-going: true
latency-wait: 60
# A job costs about 10 s to start.
config:
  - shard_seconds=120
slurm-init-seconds-before-status-checks: 10

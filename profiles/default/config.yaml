# The default scheduler starts an integer-program solver for every round of jobs.
scheduler: greedy
rerun-incomplete: true
show-failed-logs: true
# Snakemake's lock outlives a killed run. The Snakefile takes one that does not.
nolock: true

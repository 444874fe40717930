"""The integration with Snakemake's `workflow` object, its logger and its executors."""

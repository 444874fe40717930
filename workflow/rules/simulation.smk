# `threads: 1` also makes Snakemake limit OpenMP, OpenBLAS and MKL to one thread.


rule instances:
    """Write the job spec of one shard: its problems, means and trial indices."""
    output:
        RESULTS / "instances" / "shards" / "{shard}.json",
    log:
        RESULTS / "logs" / "instances" / "{shard}.log",
    # Before any shard, so that the scheduler can choose among all of them and start the longest first.
    priority: 10**9
    localrule: True
    conda:
        ENVIRONMENT
    params:
        job_spec=lambda wildcards: PLAN.get_shard_job_spec(wildcards.shard),
    shell:
        "printf %s {params.job_spec:q} > {output:q} 2> {log:q}"


rule simulate:
    input:
        # A shard is named by its content, so no newer file can outdate it.
        ancient(RUN.get_job_spec_path),
    output:
        PLAN.get_shard_path("{shard}"),
    log:
        RESULTS / "logs" / "simulate" / "{shard}.log",
    priority: lambda wildcards: 1 + round(PLAN.estimate_shard_seconds(wildcards.shard))
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=lambda wildcards, attempt: compute_memory_megabytes(
            900, PLAN.estimate_shard_bytes(wildcards.shard), attempt
        ),
        runtime=lambda wildcards, attempt: compute_runtime_minutes(
            PLAN.estimate_shard_seconds(wildcards.shard), attempt
        ),
    params:
        results=lambda wildcards: str(RESULTS),
    shell:
        "python -m goodarms.experiments.execution.worker {params.results:q} simulate {input:q} {output:q} &> {log:q}"


use rule instances as traced_instance with:
    output:
        RESULTS / "instances" / "traces" / "{algorithm}.json",
    log:
        RESULTS / "logs" / "traced_instance" / "{algorithm}.log",
    localrule: True  # not inherited
    params:
        job_spec=lambda wildcards: PLAN.get_trace_job_spec(wildcards.algorithm),


rule trace:
    input:
        RESULTS / "instances" / "traces" / "{algorithm}.json",
    output:
        RESULTS / "traces" / "{algorithm}.npz",
    log:
        RESULTS / "logs" / "trace" / "{algorithm}.log",
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=lambda wildcards, attempt: attempt * 1000,
        runtime=lambda wildcards, attempt: compute_runtime_minutes(
            PLAN.estimate_trace_seconds(wildcards.algorithm), attempt
        ),
    params:
        results=lambda wildcards: str(RESULTS),
    shell:
        "python -m goodarms.experiments.execution.worker {params.results:q} trace {input:q} {output:q} &> {log:q}"

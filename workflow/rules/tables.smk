rule record_run:
    output:
        record=RECORD,
    log:
        RESULTS / "logs" / "record_run.log",
    localrule: True
    conda:
        ENVIRONMENT
    params:
        # A function, because Snakemake would read braces in a plain string as wildcards.
        record=lambda wildcards: PLAN.serialize_record(),
    shell:
        "printf '%s\\n' {params.record:q} > {output:q} 2> {log:q}"


rule tables:
    input:
        run=RECORD,
        shards=SHARDS,
        code=list_module_code("goodarms.experiments.execution.aggregation"),
    output:
        TABLES,
    log:
        RESULTS / "logs" / "tables.log",
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=lambda wildcards, attempt: compute_memory_megabytes(
            900, PLAN.estimate_aggregation_bytes(), attempt
        ),
        runtime=lambda wildcards, attempt: compute_runtime_minutes(TRIAL_COUNT / 1e6, attempt),
    params:
        directory=subpath(output[0], parent=True),
    shell:
        "python -m goodarms.experiments.execution.aggregation {input.run:q} {params.directory:q} {input.shards:q} &> {log:q}"

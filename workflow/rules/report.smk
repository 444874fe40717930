import json

from goodarms.experiments.report.jobs import list_upstream_jobs


report: "../report/workflow.rst"


rule claims:
    input:
        tables=TABLES,
        run=RECORD,
        traces=TRACES,
        code=list_module_code("goodarms.experiments.report.claims"),
    output:
        add_to_report(CLAIMS, "Verdict"),
        FOLLOW_UPS,
    log:
        RESULTS / "logs" / "claims.log",
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=lambda wildcards, attempt: compute_memory_megabytes(1500, 100 * TRIAL_COUNT, attempt),
        runtime=lambda wildcards, attempt: compute_runtime_minutes(120, attempt),
    params:
        results=subpath(input.run, parent=True),
    shell:
        "python -m goodarms.experiments.report.claims {params.results:q} &> {log:q}"


rule expected:
    input:
        tables=TABLES,
        run=RECORD,
        code=list_module_code("goodarms.experiments.report.expected.comparison"),
    output:
        add_to_report(EXPECTED, "Verdict"),
    log:
        RESULTS / "logs" / "expected.log",
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=lambda wildcards, attempt: attempt * 1000,
        runtime=lambda wildcards, attempt: compute_runtime_minutes(10, attempt),
    params:
        results=subpath(input.run, parent=True),
    shell:
        "python -m goodarms.experiments.report.expected.comparison {params.results:q} &> {log:q}"


rule report_and_crate:
    """Write the report and the RO-Crate. The job reads the git commit itself: as a parameter, each would rerun it."""
    input:
        tables=[*TABLES, CLAIMS, FOLLOW_UPS, EXPECTED],
        notebooks=PLAN.list_notebook_outputs(PLAN.notebooks),
        run=RECORD,
        captions=list(CAPTIONS.values()),
        code=list_module_code("goodarms.experiments.report"),
    output:
        page=add_to_report(REPORT, "Verdict"),
        crate=CRATE,
        workflow_copies=[RESULTS / name for name in WORKFLOW_COPIES],
    log:
        RUN.report_log_path,
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=lambda wildcards, attempt: attempt * 1000,
        runtime=lambda wildcards, attempt: compute_runtime_minutes(10 + TRIAL_COUNT / 1e6, attempt),
    params:
        results=subpath(input.run, parent=True),
        jobs=lambda wildcards, output: json.dumps(list_upstream_jobs(output, workflow.rules)),
        attribution=lambda wildcards: json.dumps(PLAN.attribution),
    shell:
        "printf %s {params.jobs:q} | python -m goodarms.experiments.report {params.results:q} {params.attribution:q} {input.captions:q} &> {log:q}"

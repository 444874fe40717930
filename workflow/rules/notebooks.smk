for name, notebook in PLAN.notebooks.items():

    rule:
        name:
            f"notebook_{name}"
        input:
            tables=TABLES,
            run=RECORD,
            traces=TRACES if notebook.reads_traces else [],
            notebook=PROJECT_DIRECTORY / "notebooks" / f"{name}.ipynb",
            code=list_notebook_code(PROJECT_DIRECTORY / "notebooks" / f"{name}.ipynb"),
        output:
            executed=RESULTS / "notebooks" / f"{name}.ipynb",
            exhibits=list_exhibit_outputs(notebook),
        log:
            RESULTS / "logs" / "notebooks" / f"{name}.log",
        conda:
            ENVIRONMENT
        threads: 1
        resources:
            mem_mb=lambda wildcards, attempt: attempt * 1500,
            runtime=lambda wildcards, attempt: compute_runtime_minutes(30, attempt),
        params:
            results=subpath(input.run, parent=True),
        shell:
            "python -m goodarms.experiments.execution.notebook_job {input.notebook:q} {output.executed:q} {params.results:q} &> {log:q}"

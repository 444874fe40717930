from goodarms.experiments.checksums import CRATE_NAME
from goodarms.experiments.execution.snakemake.resources import (
    compute_memory_megabytes,
    compute_runtime_minutes,
)
from goodarms.experiments.execution.snakemake.run import WorkflowRun
from goodarms.experiments.planning.code_inputs import list_module_code, list_notebook_code
from goodarms.experiments.planning.notebooks import find_caption_files, get_caption_name, get_notebooks

RUN = WorkflowRun(workflow, config, CONFIG_FILES)
RUN.install_hooks()

PLAN = RUN.plan
RESULTS = PLAN.results_directory
ENVIRONMENT = RUN.conda_environment
CAPTIONS = find_caption_files(PROJECT_DIRECTORY / "workflow" / "report")
TRIAL_COUNT = sum(cell.trial_count for cell in PLAN.cells)

# Rules refer to each other's files by these, since `rules.NAME` breaks when a caller renames and overrides a rule.
RECORD = RUN.record_path
SHARDS = [PLAN.get_shard_path(shard) for shard in PLAN.shards]
TRACES = [RESULTS / "traces" / f"{algorithm}.npz" for algorithm in PLAN.traces]
TABLES = [
    RESULTS / "tables" / name
    for name in ("trials.parquet", "summary.csv", "reproduction.csv", "comparisons.csv")
]
CLAIMS, FOLLOW_UPS, EXPECTED = (
    RESULTS / "tables" / f"{name}.csv" for name in ("claims", "follow_ups", "expected")
)
REPORT, CRATE = RESULTS / "report.html", RESULTS / CRATE_NAME


def add_to_report(path, category):
    """Mark the output `path` for `snakemake --report`, with its caption."""
    caption = str(CAPTIONS[get_caption_name(path.stem)])
    return report(path, caption=caption, category=category, labels={"file": path.name})


def list_exhibit_outputs(notebook):
    """Return the figures and tables of `notebook`, with one format of each marked for the report."""
    return [
        add_to_report(path, notebook.title) if path.suffix in (".png", ".csv") else path
        for path in PLAN.list_exhibit_paths(notebook)
    ]

"""Write report.html, and then the RO-Crate: `python -m goodarms.experiments.report RESULTS ATTRIBUTION CAPTION...`.

ATTRIBUTION is JSON, and so is the list of jobs on standard input. The workflow prints this module's output at the end.
"""

import json
import sys
from pathlib import Path

from goodarms.experiments.execution.launch import load_plan
from goodarms.experiments.report.crate import write_crate
from goodarms.experiments.report.jobs import Job, map_outputs_to_jobs
from goodarms.experiments.report.page import render_page
from goodarms.experiments.report.provenance import collect_provenance, list_used_files

results_directory, attribution = Path(sys.argv[1]), json.loads(sys.argv[2])
captions = {path.stem: path.read_text(encoding="utf-8").strip() for path in map(Path, sys.argv[3:])}
jobs = [Job(*fields) for fields in json.load(sys.stdin)]
provenance = collect_provenance(list_used_files(load_plan(results_directory), jobs))
page = render_page(results_directory, map_outputs_to_jobs(jobs, results_directory), captions, provenance)
page_path = results_directory / "report.html"
page_path.write_text(page.html, encoding="utf-8")
write_crate(results_directory, jobs, provenance, **attribution)
print(*page.headlines, f"The report is {page_path}", sep="\n")

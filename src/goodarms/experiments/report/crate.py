"""Describe a results directory as a Workflow Run RO-Crate: a CreateAction per job, and a checksum per file."""

import json
import shutil
from collections.abc import Sequence
from pathlib import Path
from typing import Any
from urllib.parse import quote

from rocrate.model import ContextEntity, File
from rocrate.model.computerlanguage import get_lang
from rocrate.rocrate import ROCrate

from goodarms.experiments.checksums import CRATE_NAME, compute_sha256
from goodarms.experiments.planning.notebooks import list_user_experiments
from goodarms.experiments.project import WORKFLOW_COPIES
from goodarms.experiments.report.jobs import Job, map_outputs_to_jobs
from goodarms.experiments.report.provenance import PACKAGE_DIRECTORY, UNKNOWN, Provenance, format_timestamp

_SHA256_TERM = {"sha256": "http://schema.org/sha256"}
_WORKFLOW_CRATE = "https://w3id.org/workflowhub/workflow-ro-crate/1.0"
_PROFILES = {
    "https://w3id.org/ro/wfrun/process/0.5": "Process Run Crate",
    "https://w3id.org/ro/wfrun/workflow/0.5": "Workflow Run Crate",
    _WORKFLOW_CRATE: "Workflow RO-Crate",
}
_MIT_LICENSE_URL = "https://spdx.org/licenses/MIT"
_MEDIA_TYPES = {
    ".csv": "text/csv",
    ".html": "text/html",
    ".ipynb": "application/x-ipynb+json",
    ".json": "application/json",
    ".md": "text/markdown",
    ".npz": "application/zip",
    ".parquet": "application/vnd.apache.parquet",
    ".pdf": "application/pdf",
    ".png": "image/png",
    ".tex": "application/x-tex",
    ".arrow": "application/vnd.apache.arrow.file",
}
_COMPLETED = "http://schema.org/CompletedActionStatus"


def write_crate(
    results_directory: Path,
    jobs: Sequence[Job],
    provenance: Provenance,
    author: str | None,
    license: str | None,
) -> None:
    """Write the RO-Crate of a results directory, from the `jobs` that produced it."""
    run = json.loads((results_directory / "run.json").read_text(encoding="utf-8"))
    crate = ROCrate(version="1.1")
    crate.metadata.extra_terms.update(_SHA256_TERM)
    crate.name = f"goodarms run {run['id']}"
    crate.description = (
        "Simulated trials, and the tables and figures made from them. run.json holds the config."
    )
    crate.datePublished = provenance.time
    crate.root_dataset["conformsTo"] = [
        _add_link(crate, url, name=name, version=url.rpartition("/")[2]) for url, name in _PROFILES.items()
    ]
    crate.metadata.append_to("conformsTo", crate.get(_WORKFLOW_CRATE))

    software = _add_software(crate, provenance)
    workflow = crate.mainEntity = _add_workflow(crate, results_directory, software)
    is_built_in = not list_user_experiments(run["config"]["experiments"])
    _set_attribution(crate, workflow, author, license, is_built_in)
    names = [name for name in map_outputs_to_jobs(jobs, results_directory) if name not in WORKFLOW_COPIES]
    files = {results_directory / name: _add_file(crate, results_directory, name) for name in names}
    actions = [_add_job(crate, index, job, files, software) for index, job in enumerate(jobs)]
    settings = {"seed": run["seed"], "reduced": run["reduced"], "machine": provenance.machine}
    run_file = files[results_directory / "run.json"]
    run_action = crate.add_action(
        workflow,
        "#run",
        object=[run_file, *(_add_property(crate, name, value) for name, value in settings.items())],
        result=[file for file in files.values() if file is not run_file],
        properties={"name": "The whole run", "endTime": provenance.time, "actionStatus": _COMPLETED},
    )
    if author:
        run_action["agent"] = crate.root_dataset["author"]
    crate.root_dataset["mentions"] = [run_action, *filter(None, actions)]
    crate.metadata.write(results_directory)


def read_version(results_directory: Path) -> str:
    """Return the version of goodarms that wrote `results_directory`, with its commit if known."""
    graph = json.loads((results_directory / CRATE_NAME).read_text(encoding="utf-8"))["@graph"]
    entities = {entity["@id"]: entity for entity in graph}
    version = entities.get("#goodarms", {}).get("version", UNKNOWN)
    commit = entities.get("#commit", {}).get("value", UNKNOWN)
    return f"goodarms {version}" + f" (commit {commit:.12})" * (commit != UNKNOWN)


def _add_entity(crate: ROCrate, identifier: str, entity_type: str, /, **properties: Any) -> ContextEntity:
    identifier = f"#{quote(identifier)}"
    properties = {"@type": entity_type, **properties}
    return crate.get(identifier) or crate.add(ContextEntity(crate, identifier, properties))


def _add_property(crate: ROCrate, name: str, value: object) -> ContextEntity:
    return _add_entity(crate, name, "PropertyValue", name=name, value=value)


def _add_link(crate: ROCrate, url: str, /, **properties: str) -> ContextEntity:
    return crate.get(url) or crate.add(ContextEntity(crate, url, {"@type": "CreativeWork", **properties}))


def _add_file(crate: ROCrate, results_directory: Path, name: str) -> File:
    path = results_directory / name
    properties = {"name": name, "sha256": compute_sha256(path), "contentSize": str(path.stat().st_size)}
    properties["encodingFormat"] = _MEDIA_TYPES.get(path.suffix, "text/plain")
    return crate.add_file(path, dest_path=name, properties=properties)


def _add_workflow(crate: ROCrate, results_directory: Path, software: ContextEntity) -> File:
    """Copy the rules into `results_directory`, since the profile requires the workflow inside the crate."""
    copies = []
    for name, path in WORKFLOW_COPIES.items():
        shutil.copyfile(path, results_directory / name)
        copies.append(_add_file(crate, results_directory, name))
    workflow, *rules = copies
    workflow.properties()["@type"] = ["File", "SoftwareSourceCode", "ComputationalWorkflow"]
    workflow["programmingLanguage"] = crate.add(get_lang(crate, "snakemake"))
    workflow["hasPart"], workflow["isPartOf"], workflow["version"] = rules, software, software["version"]
    workflow["author"] = _add_entity(crate, "authors", "Organization", name="The goodarms authors")
    workflow["license"] = _add_link(crate, _MIT_LICENSE_URL, name="MIT License")
    return workflow


def _set_attribution(
    crate: ROCrate, workflow: File, author: str | None, license: str | None, is_built_in: bool
) -> None:
    """Set the results' author and licence. They default to the package's only if all experiments are built in."""
    root = crate.root_dataset
    if author or is_built_in:
        root["author"] = _add_entity(crate, "author", "Person", name=author) if author else workflow["author"]
    if license and license.startswith(("https://", "http://")):
        root["license"] = _add_link(crate, license, name=license)
    else:
        root["license"] = license or (workflow["license"] if is_built_in else "No licence has been given.")


def _add_software(crate: ROCrate, provenance: Provenance) -> ContextEntity:
    version = provenance.packages["goodarms"]
    software = _add_entity(crate, "goodarms", "SoftwareApplication", name="goodarms", version=version)
    software["identifier"] = _add_property(crate, "commit", provenance.commit)
    if provenance.patch is not None:
        software["hasPart"] = _add_entity(
            crate, "uncommitted", "CreativeWork", name="Uncommitted changes", text=provenance.patch
        )
    software["softwareRequirements"] = [
        _add_entity(crate, f"package/{name}", "SoftwareApplication", name=name, version=version)
        for name, version in provenance.packages.items()
        if name != "goodarms"
    ]
    return software


def _add_job(
    crate: ROCrate, index: int, job: Job, files: dict[Path, Any], software: ContextEntity
) -> ContextEntity | None:
    outputs = [path for path in map(Path, job.outputs) if path in files]
    if not outputs:
        return None  # its outputs were temporary, and have been deleted
    rule = _add_entity(crate, f"rule/{job.rule}", "SoftwareApplication", name=job.rule)
    rule["isPartOf"] = software
    inputs = [files.get(path) or _add_source(crate, path) for path in map(Path, job.inputs) if path.is_file()]
    end_time = format_timestamp(max(path.stat().st_mtime for path in outputs))
    properties = {"name": job.rule, "actionStatus": _COMPLETED, "endTime": end_time}
    results = [files[path] for path in outputs]
    return crate.add_action(rule, f"#job/{index}", object=inputs, result=results, properties=properties)


def _add_source(crate: ROCrate, path: Path) -> ContextEntity:
    """Add an input from outside the results directory. Omit its parent directories, which could identify the user."""
    is_in_package = path.is_relative_to(PACKAGE_DIRECTORY)
    name = path.relative_to(PACKAGE_DIRECTORY.parent).as_posix() if is_in_package else path.name
    checksum = compute_sha256(path)
    return _add_entity(crate, f"source/{checksum[:8]}/{name}", "CreativeWork", name=name, sha256=checksum)

"""The figures and tables of a run, grouped into the report's sections."""

import base64
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

from markupsafe import Markup

from goodarms.experiments.planning.notebooks import get_caption_name, get_notebooks
from goodarms.experiments.report.jobs import Job
from goodarms.experiments.report.markup import convert_to_html


class Exhibit(NamedTuple):
    """A figure or a table of the report."""

    name: str
    caption: str
    png: str | None  # Base64-encoded
    table: Markup | None
    files: list[str]
    rule: str
    notebook: str
    experiments: tuple[str, ...]


def group_exhibits_by_section(
    results_directory: Path,
    experiments: Iterable[str],
    jobs_by_output: dict[str, Job],
    captions: dict[str, str],
) -> dict[str, list[Exhibit]]:
    """Return the exhibits by section title. Skip files that are not in `jobs_by_output`, such as an earlier run's."""
    sections: dict[str, list[Exhibit]] = {}
    for notebook_name, notebook in get_notebooks(experiments).items():
        figures = [Path("figures", f"{name}.png") for name in notebook.figures]
        tables = [Path("tables", f"{name}.md") for name in notebook.tables]
        for path in (path for path in figures + tables if path.as_posix() in jobs_by_output):
            content, is_figure = (results_directory / path).read_bytes(), path in figures
            exhibit = Exhibit(
                name=path.stem,
                caption=captions[get_caption_name(path.stem)],
                png=base64.b64encode(content).decode() if is_figure else None,
                table=None if is_figure else convert_to_html(content.decode()),
                files=[file for file in jobs_by_output if Path(file).with_suffix(path.suffix) == path],
                rule=jobs_by_output[path.as_posix()].rule,
                notebook=notebook_name,
                experiments=notebook.experiments,
            )
            sections.setdefault(notebook.title, []).append(exhibit)
    return sections

"""Read the tables and traces in a results directory, and save figures and tables stamped with its run id."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from matplotlib.figure import Figure
from numpy.typing import NDArray

from goodarms.experiments.analysis.typesetting import TypesetTable, render_latex, render_markdown
from goodarms.experiments.columns import list_shared_key_columns
from goodarms.plotting.theme import MUTED_COLOR, use_theme

_WARNING_COLOR = "#B00020"


class Trace(NamedTuple):
    """Every pull of several trials of one algorithm. The fields are the keys of the .npz file."""

    means: NDArray[np.float64]
    lengths: NDArray[np.integer]  # the pull count of each trial
    arms: NDArray[np.integer]  # the pulled arms of all trials, concatenated


@dataclass(frozen=True)
class SavedFigure:
    """A saved figure. A notebook displays its PNG without rendering it again."""

    png: Path

    def _repr_png_(self) -> bytes:
        return self.png.read_bytes()

    def __repr__(self) -> str:
        return f"<figure {self.png.stem}>"


@dataclass(frozen=True, repr=False)
class RenderedTable:
    """A table that a notebook displays as Markdown."""

    markdown: str

    def _repr_markdown_(self) -> str:
        return self.markdown

    def __repr__(self) -> str:
        return self.markdown


def read_result_table(path: Path) -> pd.DataFrame:
    """Read a CSV table of a run. Only an empty field is missing, since `null` or `NA` may be a user's name."""
    # With explicit dtypes, a table without rows or without L can still be merged with another.
    dtypes = (
        {"experiment": str, "family": str, "algorithm": str, "base": str, "baseline": str}
        | {"K": "Int64", "L": "Int64", "M": "Int64"}
        | dict.fromkeys(["delta", "mean", "published", "published_se", "z", "sd_ratio"], float)
    )
    return pd.read_csv(path, dtype=dtypes, keep_default_na=False, na_values=[""])


class Results:
    """The directory of a finished run, which notebooks and claims read from and write to."""

    def __init__(self, directory: str | Path) -> None:
        self.directory = Path(directory)
        metadata = json.loads((self.directory / "run.json").read_text(encoding="utf-8"))
        self.config: dict[str, Any] = metadata.get("config", {})
        self._trace_names: list[str] | None = metadata.get("traces")  # absent in version 0.2.0
        self.reduced: bool = metadata["reduced"]
        self.stamp = f"goodarms run {metadata['id']}, seed {metadata['seed']}"
        if self.reduced:
            self.stamp = f"REDUCED RUN (not the papers' scale): {self.stamp}"
        self._run_column = f"{metadata['id']} (reduced)" if self.reduced else metadata["id"]

    def read_summary(self) -> pd.DataFrame:
        """Read summary.csv, which has one row per cell."""
        return self._read_table("summary")

    def read_reproduction(self) -> pd.DataFrame:
        """Read reproduction.csv: the published cells that this run simulated."""
        return self._read_table("reproduction")

    def read_cells(self, *experiments: str) -> pd.DataFrame:
        """Read the summary rows of `experiments`, with `published` and `published_se` where they exist."""
        summary, reproduction = self.read_summary(), self.read_reproduction()
        key = list_shared_key_columns(summary, reproduction)
        cells = summary[summary["experiment"].isin(experiments)]
        published = reproduction[[*key, "published", "published_se"]]
        return cells.merge(published, on=key, how="left", validate="many_to_one")

    def read_paired_cells(self, *experiments: str, columns: Sequence[str] = ("pulls",)) -> pd.DataFrame:
        """Extend `read_cells` with `columns` of trials.parquet, as one array per cell in trial order."""
        cells, trials = self.read_cells(*experiments), self.read_trials(*experiments, columns=list(columns))
        offsets = cells["trials"].cumsum().tolist()  # both tables list the cells in the same order
        for name in columns:
            arrays = np.split(trials[name].to_numpy(), offsets)[:-1]
            cells[name] = pd.Series(arrays, index=cells.index, dtype=object)
        return cells

    def read_comparisons(self, experiment: str) -> pd.DataFrame:
        """Read the rows of `experiment` from comparisons.csv."""
        return self._read_table("comparisons").query("experiment == @experiment")

    def read_trials(self, *experiments: str, columns: list[str] | None = None) -> pd.DataFrame:
        """Read the rows of `experiments` from trials.parquet."""
        filters = [("experiment", "in", list(experiments))]
        return pd.read_parquet(self.directory / "tables" / "trials.parquet", columns=columns, filters=filters)

    def read_traces(self) -> dict[str, Trace]:
        """Read this run's traces, keyed by algorithm in the order of the config."""
        traces = {}
        for path in sorted((self.directory / "traces").glob("*.npz")):
            if self._trace_names is not None and path.stem not in self._trace_names:
                continue
            with np.load(path) as arrays:
                traces[path.stem.replace("__", "/")] = Trace(*(arrays[name] for name in Trace._fields))
        names = [*self.read_summary()["algorithm"].unique(), *traces]
        return {name: traces[name] for name in names if name in traces}

    @use_theme()
    def save_figure(self, name: str, figure: Figure, for_print: bool = False) -> SavedFigure:
        """Write figures/NAME.pdf and .png, with the run's stamp in a footer and in the files' metadata.

        With `for_print`, the PNG has 300 dpi, and the footer is hidden unless the run is reduced.
        """
        width, height = figure.get_size_inches()
        footer = figure.text(1 - 0.1 / width, 0.07 / height, self.stamp, ha="right")
        if self.reduced:
            footer.set(color=_WARNING_COLOR, fontsize=9, fontweight="bold")
        else:
            footer.set(color=MUTED_COLOR, fontsize=7)
        if for_print:
            footer.set(visible=self.reduced, fontsize=5)
        pdf, png = (self._prepare_output_path("figures", f"{name}.{suffix}") for suffix in ("pdf", "png"))
        figure.savefig(pdf, metadata={"Title": name, "Subject": self.stamp, "CreationDate": None})
        png_metadata = {"Title": name, "Description": self.stamp}
        figure.savefig(png, dpi=300 if for_print else None, metadata=png_metadata)
        footer.remove()
        return SavedFigure(png)

    def save_table(self, name: str, table: TypesetTable) -> RenderedTable:
        """Write tables/NAME.csv, and NAME.tex and NAME.md with the run's stamp in a note."""
        self.save_csv(name, table.data)
        latex = [render_latex(block, note=self.stamp) for block in table.blocks]
        packages = "amsmath, booktabs" + ", longtable" * any(block.is_long for block in table.blocks)
        rendered = self.render_table(table)
        tex = "\n".join([rf"% Needs \usepackage{{{packages}}}", *latex])
        for suffix, text in ("tex", tex), ("md", rendered.markdown + "\n"):
            self._prepare_output_path("tables", f"{name}.{suffix}").write_text(text, encoding="utf-8")
        return rendered

    def save_csv(self, name: str, data: pd.DataFrame) -> None:
        """Write tables/NAME.csv, with a `run` column."""
        path = self._prepare_output_path("tables", f"{name}.csv")
        data.assign(run=self._run_column).to_csv(path, index=False)

    def render_table(self, table: TypesetTable) -> RenderedTable:
        """Render `table` for display in a notebook, followed by the run's stamp."""
        return RenderedTable("\n".join([*map(render_markdown, table.blocks), f"`{self.stamp}`"]))

    def _read_table(self, name: str) -> pd.DataFrame:
        return read_result_table(self.directory / "tables" / f"{name}.csv")

    def _prepare_output_path(self, subdirectory: str, filename: str) -> Path:
        (self.directory / subdirectory).mkdir(exist_ok=True)
        return self.directory / subdirectory / filename

"""Run a notebook: `python -m goodarms.experiments.execution.notebook_job SOURCE OUTPUT RESULTS`."""

import os
import sys
import tempfile
from pathlib import Path
from typing import Any

import papermill
from ipykernel.kernelspec import write_kernel_spec
from papermill.iorw import write_ipynb
from traitlets.config import Config

from goodarms.experiments.resource_usage import print_usage

# The path of a Unix socket has at most 103 bytes on macOS and 107 on Linux, and we append about 22.
_MAX_TMPDIR_BYTES = 75


def run_notebook(source_path: Path, output_path: Path, results_directory: Path) -> None:
    """Execute the notebook at `source_path` on `results_directory`, and write it to `output_path`."""
    is_tmpdir_short = len(tempfile.gettempdirb()) <= _MAX_TMPDIR_BYTES
    with tempfile.TemporaryDirectory(dir=None if is_tmpdir_short else "/tmp") as directory:
        # JUPYTER_PATH precedes every other location of a `python3` kernel, so the kernel is this interpreter.
        write_kernel_spec(Path(directory, "kernels", "python3"))
        os.environ["JUPYTER_PATH"] = directory
        notebook = papermill.execute_notebook(
            source_path,
            None,
            parameters={"results": str(results_directory)},
            kernel_name="python3",
            progress_bar=False,
            # Kernels that start together can pick the same TCP port; socket files cannot collide.
            config=Config({"KernelManager": {"transport": "ipc", "ip": f"{directory}/kernel"}}),
        )
    _remove_absolute_paths(notebook, os.path.relpath(results_directory, output_path.parent))
    write_ipynb(notebook, str(output_path))


def _remove_absolute_paths(notebook: Any, relative_directory: str) -> None:
    """Make `results` relative to the saved notebook, and move stderr, where warnings name files, to the log."""
    del notebook.metadata["papermill"]
    for cell in notebook.cells:
        if "injected-parameters" in cell.metadata.get("tags", ()):
            cell.source = f"# Parameters\nresults = {relative_directory!r}\n"
        for output in list(cell.get("outputs", ())):
            if output.get("name") == "stderr":
                sys.stderr.write(output.text)
                cell.outputs.remove(output)


if __name__ == "__main__":
    run_notebook(*map(Path, sys.argv[1:]))
    print_usage()

"""The paths of the workflow, its default config and its notebooks, in a checkout or an installation."""

from pathlib import Path

_PACKAGE_DIRECTORY = Path(__file__).parents[1]
# A wheel has these files inside the package. A checkout has them beside src/.
IS_CHECKOUT = not (_PACKAGE_DIRECTORY / "project").is_dir()
PROJECT_DIRECTORY = _PACKAGE_DIRECTORY.parents[1] if IS_CHECKOUT else _PACKAGE_DIRECTORY / "project"
DEFAULT_CONFIG = PROJECT_DIRECTORY / "config" / "config.yaml"
_WORKFLOW_DIRECTORY = PROJECT_DIRECTORY / "workflow"
WORKFLOW_FILES = [_WORKFLOW_DIRECTORY / "Snakefile", *sorted(_WORKFLOW_DIRECTORY.glob("rules/*.smk"))]
# Maps the name of each copy in a results directory to its source.
WORKFLOW_COPIES = {
    f"provenance/{path.relative_to(PROJECT_DIRECTORY).as_posix()}": path for path in WORKFLOW_FILES
}

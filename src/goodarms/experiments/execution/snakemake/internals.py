"""Read and patch the private state of Snakemake's `workflow` object.

`output_guard` and `slurm` also replace methods, and the report reads `workflow.rules`.
pyproject.toml bounds Snakemake to the versions on which these have been tested.
"""

from collections.abc import Callable, Collection
from pathlib import Path
from typing import Any


def is_module(workflow: Any) -> bool:
    """Return whether the rules are being read as a module of another workflow."""
    return not workflow.modifier.is_main_snakefile()


def has_prefix(workflow: Any) -> bool:
    """Return whether the module statement has a `prefix` or `replace_prefix`."""
    path_modifier = workflow.modifier.path_modifier
    return bool(path_modifier.prefix or path_modifier._prefix_replacements)


def call_before(instance: Any, method_name: str, hook: Callable[..., None]) -> None:
    """Call `hook` with the arguments of each call of that method of `instance`, before the method."""
    setattr(instance, method_name, _prepend_hook(hook, getattr(instance, method_name)))


def call_after(instance: Any, method_name: str, hook: Callable[..., None]) -> None:
    """Call `hook` with the arguments of each call of that coroutine method of `instance`, after the method."""
    method = getattr(instance, method_name)

    async def call_both(*args: Any, **kwargs: Any) -> None:
        await method(*args, **kwargs)
        hook(*args, **kwargs)

    setattr(instance, method_name, call_both)


def _prepend_hook(hook: Callable[..., None], function: Callable) -> Callable:
    def call_both(*args: Any, **kwargs: Any) -> Any:
        hook(*args, **kwargs)
        return function(*args, **kwargs)

    return call_both


def add_hooks(workflow: Any, results_directory: Path, **hooks: Callable[[Any], None]) -> None:
    """Run `onstart` and `onsuccess` hooks before the main workflow's own. Snakemake ignores those of a module.

    Each `use rule` reads a module again, so the hooks of one `results_directory` are added only once.
    """
    directories = vars(workflow).setdefault("_goodarms_directories", set())
    if results_directory not in directories:
        directories.add(results_directory)
        for name, hook in hooks.items():
            _add_hook(workflow, name, hook)


def _add_hook(workflow: Any, name: str, hook: Callable[[Any], None]) -> None:
    """Prepend `hook` to the registered handler, and to any that the main workflow registers later."""
    register_handler = getattr(workflow, name)
    call_before(workflow, f"_{name}", hook)
    setattr(workflow, name, lambda handler: register_handler(_prepend_hook(hook, handler)))


def mark_outputs_complete(workflow: Any, paths: Collection[str]) -> None:
    """Treat `paths` as complete, even if Snakemake did not see their jobs end. Change no metadata on disk."""
    list_incomplete = workflow.persistence.incomplete

    async def list_other_incomplete(job: Any) -> list[Any]:
        return [file for file in await list_incomplete(job) if file not in paths]

    workflow.persistence.incomplete = list_other_incomplete


def force_output(workflow: Any, path: Path) -> None:
    """Rebuild `path`, as `--forcerun` would."""
    workflow.dag.forcefiles.add(str(path))


def disable_rate_limiter(workflow: Any) -> None:
    """Stop the timers by which each finished job wakes the scheduler every second, at about 4% of a core."""
    workflow.scheduler.job_rate_limiter = None

"""Print config/README.md from the config's models."""

import inspect
import json
import sys

from pydantic.fields import FieldInfo

from goodarms.experiments.config.field_types import Section
from goodarms.experiments.config.schema import AlgorithmEntry, Config, Experiment, FigureKeys, Omission
from goodarms.experiments.config.sources import ArmGroup, RandomFamily, TableKeys
from goodarms.experiments.config.validation import get_flat_fields

INTRODUCTION = """\
<!-- Generated: uv run python -m goodarms.experiments.config.reference > config/README.md -->
# Configuration

`config.yaml` holds both papers' experiments at their own scale and the other suites, and is always read. A
file given with `--configfile`, such as `quick.yaml`, is merged into it key by key; a list replaces a list. A file
that adds experiments, like this one, runs only those. With `only: "*"`, the built-in ones run too.

```yaml
experiments:
  close_call:
    question: find_one
    threshold: 0.5
    delta: [0.01, 1e-6]
    rewards: gaussian
    sigma: 1
    means: [0.2, 0.4, 0.7]
    algorithms: [li2025/see, li2025/tas]
    trials: 200
```

The relative path of an algorithm or a table is resolved against the directory of the config file that defines the
experiment or, if the file is not there, against the working directory. `examples/` has more.
Fixed words, such as `bernoulli` or `scout`, may be written in any letter case.
An unknown key or an impossible value stops the run before any job starts.
The manual describes [the families](../docs/instances.md) and [the outputs](../docs/outputs.md).
"""

SECTIONS: dict[str, type[Section]] = {
    "Top level": Config,
    "An experiment": Experiment,
    "An algorithm": AlgorithmEntry,
    "A figure": FigureKeys,
    "A group of arms": ArmGroup,
    "A table": TableKeys,
    "A random family": RandomFamily,
    "An omission": Omission,
}


def _format_default(section: type[Section], key: str, field: FieldInfo) -> str:
    if not field.is_required():
        return f"`{json.dumps(field.default)}`"
    return "required" if key in section.model_fields or key == "question" else "`null`"


def render_reference_page() -> str:
    """Return the Markdown page that lists every key."""
    lines = [INTRODUCTION]
    for title, section in SECTIONS.items():
        lines += [f"## {title}\n", f"{inspect.getdoc(section)}\n"]
        lines += ["| Key | Default | Meaning |", "|---|---|---|"]
        for key, field in get_flat_fields(section).items():
            default = _format_default(section, key, field)
            lines.append(f"| `{key}` | {default} | {field.description} |")
        lines.append("")
    return "\n".join(lines)


if __name__ == "__main__":
    sys.stdout.buffer.write(render_reference_page().encode())

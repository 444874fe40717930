"""config/README.md is generated from the schema."""

import re
from pathlib import Path

from ruamel.yaml import YAML

from goodarms.experiments.config.reference import render_reference_page
from goodarms.experiments.planning.plan import Plan

CONFIG_DIRECTORY = Path(__file__).parents[3] / "config"


def test_reference_page_is_up_to_date():
    assert (CONFIG_DIRECTORY / "README.md").read_text(encoding="utf-8") == render_reference_page()


def test_reference_page_example_is_valid(tmp_path):
    example = YAML(typ="safe").load(re.search(r"```yaml\n(.*?)```", render_reference_page(), re.DOTALL)[1])
    assert len(Plan(example | {"results": str(tmp_path)}).cells) == 4

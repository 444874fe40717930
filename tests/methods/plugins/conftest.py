from pathlib import Path
from textwrap import dedent

import pytest

HEADER = 'import numpy as np\nfrom goodarms.rules import *\nQUESTIONS = "find_one"\nREWARDS = "gaussian"\n'


@pytest.fixture
def example_path():
    return Path(__file__).parents[3] / "config" / "examples" / "top_two.py"


@pytest.fixture
def plugin_factory(tmp_path):
    """Return a function that writes a plug-in file, and returns its path."""

    def write_plugin(source, header=HEADER):
        path = tmp_path / "plugin.py"
        path.write_text(header + dedent(source), encoding="utf-8")
        return path

    return write_plugin

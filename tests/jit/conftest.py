import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import goodarms as ga


class PackageCopy:
    """A copy of the package's source, which a test may edit."""

    def __init__(self, root):
        self.root, self.directory = root, root / "goodarms"
        shutil.copytree(
            Path(ga.__file__).parent, self.directory, ignore=shutil.ignore_patterns("__pycache__")
        )

    def replace_text(self, file, old, new):
        text = (self.directory / file).read_text("utf-8")
        assert old in text
        (self.directory / file).write_text(text.replace(old, new), "utf-8")

    def run_script(self, script, **variables):
        """Run `script` on the copy with these environment variables, and parse its output as JSON."""
        environment = os.environ | {"PYTHONPATH": str(self.root), "PYTHONDONTWRITEBYTECODE": "1"} | variables
        return json.loads(
            subprocess.check_output([sys.executable, "-c", script], env=environment, timeout=300)
        )


@pytest.fixture
def package(tmp_path):
    return PackageCopy(tmp_path)

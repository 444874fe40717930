import re
import shutil
from pathlib import Path

import pytest

DOCS = Path(__file__).parents[2] / "docs"
DOCUMENTATION = "".join(
    page.read_text(encoding="utf-8") for page in (DOCS / "deciding.md", DOCS.parent / "README.md")
)
EXAMPLES = re.findall(r"```console\n\$ goodarms (.*?[^\\])\n(.*?)```", DOCUMENTATION, re.DOTALL)


def test_pattern_finds_every_documented_command():
    assert len(EXAMPLES) == DOCUMENTATION.count("$ goodarms") > 0


@pytest.mark.slow
@pytest.mark.parametrize(("command", "expected_output"), EXAMPLES, ids=range(len(EXAMPLES)))
def test_documented_command_prints_documented_output(cli, command, expected_output):
    shutil.copytree(DOCS / "examples", "docs/examples")
    assert cli.get_output(command.replace("\\\n", "")) == expected_output

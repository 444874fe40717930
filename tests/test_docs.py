"""The examples in the manual and in the public docstrings run, and the manual's links resolve."""

import doctest
import re
from pathlib import Path

import pytest

import goodarms as ga
from goodarms import data, rules

PROJECT = Path(__file__).parents[1]
PAGES = [*PROJECT.glob("*.md"), PROJECT / "config" / "README.md", *sorted((PROJECT / "docs").glob("*.md"))]
PUBLIC_OBJECTS = {
    f"{module.__name__}.{name}": getattr(module, name)
    for module in (ga, data, rules)
    for name in module.__all__
    if name not in ("__version__", "Pulls", "Checks")
}


def list_examples(page):
    return re.findall(r"^```python\n(.*?)^```", page.read_text(encoding="utf-8"), re.MULTILINE | re.DOTALL)


@pytest.mark.slow
@pytest.mark.parametrize("page", sorted(filter(list_examples, PAGES)), ids=lambda page: page.name)
def test_page_examples_run_and_print(page, monkeypatch, capsys):
    monkeypatch.chdir(PROJECT)
    exec("\n".join(list_examples(page)), {})
    assert capsys.readouterr().out


@pytest.mark.parametrize("page", sorted(PAGES), ids=lambda page: page.name)
def test_page_links_resolve(page):
    for path, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text(encoding="utf-8")):
        target = page.parent / path if path else page
        assert target.exists(), path
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text(encoding="utf-8"), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", text).lower().replace(" ", "-") for text in headings]


@pytest.mark.slow
@pytest.mark.parametrize("name", PUBLIC_OBJECTS)
def test_public_docstring_exists_and_its_examples_pass(name):
    assert PUBLIC_OBJECTS[name].__doc__
    runner = doctest.DocTestRunner()
    for test in doctest.DocTestFinder().find(PUBLIC_OBJECTS[name], name):
        runner.run(test)
    assert runner.failures == 0

"""The examples in the README, the manual and the docstrings run, and the reference is whole."""

import doctest
import importlib
import inspect
import pkgutil
import random
import re
import shlex
import subprocess
import sys

import pytest

import nova_luna as nl
import surface
from helpers import ROOT, command

pytestmark = pytest.mark.rust

DOCS = ROOT / "docs"
PAGES = [ROOT / "README.md", *sorted([*DOCS.glob("*.md"), *DOCS.glob("reference/*.*")])]


@pytest.fixture(autouse=True)
def _in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def run(examples):
    assert doctest.DocTestRunner().run(examples).failed == 0


def examples_of(page):
    """Its sessions, programs, deck files and command lines."""
    text = page.read_text(encoding="utf-8")
    given = {"nl": nl, "random": random} if page.suffix == ".rst" else {}
    return (
        doctest.DocTestParser().get_doctest(text.replace("```\n", "\n"), given, page.name, None, 0),
        re.findall(r"```python\n(.*?)```", text, re.DOTALL),
        re.findall(r"```(?:json|text)\n(.*?)```", text if page.stem == "decks" else "", re.DOTALL),
        re.findall(r"^\$ nova-luna (.*)", text, re.MULTILINE),
    )


def has_examples(page):
    session, *others = examples_of(page)
    return bool(session.examples) or any(others)


@pytest.mark.parametrize(
    "page", list(filter(has_examples, PAGES)), ids=lambda page: page.relative_to(ROOT).as_posix()
)
def test_the_examples_of_a_page(page, tmp_path):
    session, programs, decks, lines = examples_of(page)
    run(session)
    for program in programs:
        (tmp_path / "program.py").write_text(program, encoding="utf-8")
        subprocess.run([sys.executable, "program.py"], check=True, timeout=300)
    for deck in decks:
        (tmp_path / "deck").write_text(deck, encoding="utf-8")
        assert len(nl.Deck.load("deck")) == 2
    for line in lines:
        done = command(*shlex.split(line, comments=True))
        assert (done.returncode, done.stderr) == (0, ""), line


@pytest.mark.parametrize("mark", [">>> ", "```python", "$ nova-luna"])
def test_no_example_of_a_page_is_overlooked(mark):
    marked = [page for page in PAGES if mark in page.read_text(encoding="utf-8")]
    assert marked
    assert [page.name for page in marked if not has_examples(page)] == []


def test_the_examples_in_docstrings():
    names = [module.name for module in pkgutil.walk_packages(nl.__path__, "nova_luna.")]
    modules = map(importlib.import_module, ["nova_luna", *names])
    given = {"nl": nl, "random": random}
    found = [
        test for module in modules for test in doctest.DocTestFinder().find(module, globs=given)
    ]
    assert sum(bool(test.examples) for test in found) > 50
    for test in found:
        run(test)


def test_the_reference_has_every_public_name():
    """Members come with their class, provided that they have a docstring."""
    text = "".join(page.read_text(encoding="utf-8") for page in DOCS.glob("reference/*.rst"))
    listed = set(re.findall(r"\.\. (?:auto\w+|data|type):: (?:nova_luna\.)?([\w.]+)", text))
    for path, _ in surface.public():
        owner, _, name = path.removeprefix("nova_luna.").rpartition(".")
        assert name in listed or owner.rpartition(".")[2] in listed, path


def test_every_public_name_has_an_example():
    """A field is shown in the example of its class. Constants have theirs in the reference."""
    values = dict(surface.public())
    pages = "".join(page.read_text(encoding="utf-8") for page in DOCS.glob("reference/*.rst"))
    without = []
    for path, value in values.items():
        owner, _, name = path.rpartition(".")
        if inspect.isroutine(value) or inspect.isclass(value) or isinstance(value, property):
            shown = ">>>" in (value.__doc__ or "")
        elif owner in values:
            shown = re.search(rf"\b{name}\b", values[owner].__doc__.partition(">>>")[2])
        else:
            shown = re.search(rf">>> .*\b{name}\b", pages)
        without += [] if shown else [path]
    assert without == []

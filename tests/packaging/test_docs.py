"""The examples in the README, the manual and the docstrings run, and the reference is complete."""

import doctest
import importlib
import os
import random
import re
import shlex
import subprocess
import sys
import sysconfig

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
    monkeypatch.setenv("PATH", sysconfig.get_path("scripts"), prepend=os.pathsep)


def run(examples):
    assert doctest.DocTestRunner().run(examples).failed == 0


def examples_of(page):
    """Return a page's interactive sessions, programs, deck files and command lines."""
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
    documented = [*surface.public(), *((module.__name__, module) for module in surface.MODULES)]
    documented.append(("openspiel", importlib.import_module("nova_luna.envs.openspiel")))
    texts = {value.__doc__: path for path, value in documented if ">>>" in (value.__doc__ or "")}
    assert len(texts) > 50
    for text, path in texts.items():
        run(doctest.DocTestParser().get_doctest(text, {"nl": nl, "random": random}, path, None, 0))


def test_the_reference_has_every_public_name():
    """Members come with their class, provided that they have a docstring."""
    text = "".join(page.read_text(encoding="utf-8") for page in DOCS.glob("reference/*.rst"))
    listed = set(re.findall(r"\.\. (?:auto\w+|data|type):: (?:\w+\.)*(\w+)", text))
    for path, _ in surface.public():
        owner, _, name = path.removeprefix("nova_luna.").rpartition(".")
        assert name in listed or owner.rpartition(".")[2] in listed, path

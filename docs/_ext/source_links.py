"""Links every name in the reference to its line in a generated page of source code.

Sphinx's own `viewcode` does not link properties, fields, constants or inherited members.
"""

import ast
import operator
from collections.abc import Iterator
from functools import cache
from importlib import import_module
from pathlib import Path
from typing import Any

from pygments import highlight
from pygments.formatters import HtmlFormatter
from pygments.lexers import PythonLexer
from sphinx.application import Sphinx

PACKAGE = Path(__file__).parents[2] / "python" / "nova_luna"
#: Where public names are defined. If two files define the same name, the earlier one wins.
SOURCES = [
    "[a-z]*.py",
    "bots/*.py",
    "envs/__init__.py",
    "_values/*.py",
    "_game/*.py",
    "_runs/*.py",
    "_analysis/*.py",
    "_batch.py",
    "_engine/backends.py",
]

#: The files that the reference links to.
linked: set[Path] = set()


def definitions(body: list[ast.stmt], prefix: str = "") -> Iterator[tuple[str, int]]:
    for node in body:
        target = getattr(node, "target", None) or next(iter(getattr(node, "targets", ())), None)
        if name := getattr(node, "name", None) or getattr(target, "id", None):
            yield prefix + name, node.lineno
        if isinstance(node, ast.ClassDef):
            yield from definitions(node.body, f"{node.name}.")


@cache
def places() -> dict[str, list[tuple[Path, int]]]:
    found: dict[str, list[tuple[Path, int]]] = {}
    for file in (file for pattern in SOURCES for file in sorted(PACKAGE.glob(pattern))):
        for name, line in definitions(ast.parse(file.read_text(encoding="utf-8")).body):
            found.setdefault(name, []).append((file, line))
    return found


def page_of(file: Path) -> str:
    return f"source/{file.relative_to(PACKAGE).with_suffix('').as_posix()}"


def resolve(domain: str, info: dict[str, str]) -> str:
    """Return the link to a name's source. A name that cannot be found fails the build."""
    module = import_module(info["module"] or "nova_luna")
    owner, _, name = info["fullname"].removeprefix("nova_luna.").rpartition(".")
    value: Any = operator.attrgetter(owner or name)(module)
    names = [f"{base.__name__}.{name}" for base in value.__mro__] if owner else [name]
    found = [place for each in names for place in places().get(each, ())]
    home = str(getattr(value, "__module__", "")).rpartition(".")[2]
    file, line = min(found, key=lambda place: not owner and place[0].stem != home)
    linked.add(file)
    return f"../{page_of(file)}.html#line-{line}"


def pages(app: Sphinx) -> Iterator[tuple[str, dict[str, str], str]]:
    for file in sorted(linked):
        title = file.relative_to(PACKAGE.parent).as_posix()
        code = highlight(file.read_text("utf-8"), PythonLexer(), HtmlFormatter(linespans="line"))
        yield page_of(file), {"title": title, "body": f"<h1>{title}</h1>{code}"}, "page.html"


def setup(app: Sphinx) -> None:
    app.setup_extension("sphinx.ext.linkcode")
    app.config.linkcode_resolve = resolve
    app.connect("html-collect-pages", pages)

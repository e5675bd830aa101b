"""Bots by their names."""

import ast
import importlib
import os
import re
import shlex
import sys
from typing import Any, cast

from nova_luna._engine.bots import LISTED
from nova_luna._game.game import Bot
from nova_luna._values import checks
from nova_luna._values.errors import SetupError
from nova_luna.bots._program import Program
from nova_luna.bots._search import Search
from nova_luna.bots._simple import Greedy, Level, Random

_CLASSES = {"random": Random, "greedy": Greedy, "search": Search, "level": Level}


def get(name: str) -> Bot:
    """The bot of a name, as the command reads it.

    **It can import a module and run a program**, so never give it a name from a stranger.

    >>> nl.bots.get("level-2"), nl.bots.get("search(iterations=1000)")
    (Level(n=2), Search(iterations=1000, seconds=None, workers=1))
    >>> nl.bots.get("run:./my-bot --fast")
    Program(['./my-bot', '--fast'], seconds=5)

    Args:
        name: That of a built-in bot, with any settings in brackets; ``module:name`` for a function,
            an instance or a class in Python, also from the current folder; or ``run:`` and the
            command of a :class:`Program`.

    Raises:
        SetupError: There is no such bot, or a setting is wrong.
        BackendError: The bot needs the Rust extension, which is missing.
    """
    kind, colon, rest = checks.instance("name", name, str).partition(":")
    try:
        if not colon:
            return _built_in(name)
        # A backslash is part of a path on Windows.
        rest = rest.replace("\\", "\\\\") if sys.platform == "win32" else rest
        program = Program(shlex.split(rest)) if kind == "run" else None
    except (SyntaxError, TypeError, ValueError) as error:
        raise SetupError(f"cannot load bot {checks.shown(name)}: {error}") from None
    return program or _imported(kind, rest)


def _built_in(name: str) -> Bot:
    # A match tells bots of one name apart as "greedy" and "greedy#2", which is a comment here.
    text = re.sub(r"^level-0*(?=\d+(#|$))(\d+)", r"level(\2)", name.strip().lower())
    match ast.parse(text.replace("=none", "=None"), mode="eval").body:
        case ast.Name(kind) if kind in _CLASSES:
            return cast(Bot, _CLASSES[kind]())
        case ast.Call(ast.Name(kind), values, keywords) if kind in _CLASSES:
            settings = {each.arg or "": ast.literal_eval(each.value) for each in keywords}
            return cast(Bot, _CLASSES[kind](*map(ast.literal_eval, values), **settings))
    raise SetupError(f"the names are {LISTED}, module:name and run:command")


def _imported(module: str, attribute: str) -> Bot:
    name = f"{module}:{attribute}"
    if not all(part.isidentifier() for part in re.split("[.:]", name)):
        raise SetupError(f"cannot load bot {checks.shown(name)}: write it as module:name")
    # Unlike `python -m`, an installed command does not look in the current folder by itself.
    if os.getcwd() not in sys.path:
        sys.path.insert(0, os.getcwd())
    try:
        found: Any = importlib.import_module(module)
        for part in attribute.split("."):
            found = getattr(found, part, None)
        bot = found() if isinstance(found, type) else found
    except (Exception, SystemExit) as error:
        if isinstance(error, ModuleNotFoundError) and f"{module}.".startswith(f"{error.name}."):
            raise SetupError(f"cannot load bot {name}: there is no module {error.name}") from None
        error.add_note(f"raised while loading bot {name}")
        raise
    if not callable(bot):
        raise SetupError(f"cannot load bot {name}: {module} has no function or class of that name")
    return cast(Bot, bot)

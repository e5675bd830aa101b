"""Finding a bot by its name."""

from __future__ import annotations

import ast
import importlib
import os
import re
import shlex
import sys
from dataclasses import fields
from typing import Any, cast

from nova_luna._engine.bots import LEVELS, LISTED
from nova_luna._game import faults
from nova_luna._game.game import Bot
from nova_luna._values import checks
from nova_luna._values.errors import SetupError
from nova_luna.bots._program import Program
from nova_luna.bots._search import Search
from nova_luna.bots._simple import Greedy, Level, Random

_CLASSES = {"random": Random, "greedy": Greedy, "search": Search, "level": Level}
PROGRAM_PREFIX = "run:"


def get(name: str) -> Bot:
    """Return the bot that a name stands for on the command line.

    **This can import a module and run a program**, so never pass it a name from a stranger.

    >>> nl.bots.get("level-2"), nl.bots.get("search(iterations=1000)")
    (Level(n=2), Search(iterations=1000, seconds=None, workers=1))
    >>> nl.bots.get("run:./my-bot --fast")
    Program(['./my-bot', '--fast'], seconds=5)

    Args:
        name: The name of a built-in bot, with any settings in parentheses; ``module:name`` for a
            Python function, instance or class, which may be in the current folder; or ``run:``
            followed by the command of a :class:`Program`.

    Raises:
        SetupError: There is no such bot, or a setting is wrong.
        BackendError: The bot needs the Rust extension, which is missing.
    """
    if (command := command_of(checks.instance("name", name, str))) is not None:
        return Program(command)
    return _imported(name) if ":" in name else built_in(name, ", module:name or run:command")


def command_of(name: str) -> list[str] | None:
    """The words of a program's command, or None if this name is not a program's."""
    if not name.startswith(PROGRAM_PREFIX):
        return None
    line = name.removeprefix(PROGRAM_PREFIX)
    try:
        # On Windows, a backslash is part of a path.
        return shlex.split(line.replace("\\", "\\\\") if sys.platform == "win32" else line)
    except ValueError as error:
        raise _cannot_load(name, error) from None


def built_in(name: str, others: str = ", or load a module or program with bots.get") -> Bot:
    """A built-in bot, from its name or its repr. This never runs any of the user's code."""
    # A match calls a second bot of the same name "greedy#2", and Python reads that as a comment.
    text = re.sub(r"^level-0*(?=\d+(#|$))(\d+)", r"level(\2)", name.strip().lower())
    try:
        call = ast.parse(text[:200].replace("none", "None"), mode="eval").body
    except (SyntaxError, ValueError):
        call = None
    match call:
        case ast.Name(kind) if kind in _CLASSES and kind != "level":
            return cast(Bot, _CLASSES[kind]())
        case ast.Call(ast.Name(kind), values, keywords) if kind in _CLASSES:
            return _with_settings(name, _CLASSES[kind], values, keywords)
    raise _unknown(name, others)


def _with_settings(name: str, cls: type, values: list[ast.expr], named: list[ast.keyword]) -> Bot:
    try:
        positional = [ast.literal_eval(value) for value in values]
        settings = {each.arg or "": ast.literal_eval(each.value) for each in named}
    except (TypeError, ValueError):
        raise _cannot_load(name, "each setting must be a number") from None
    known = [field.name for field in fields(cls)]
    if settings.keys() - known or (positional and cls is not Level):
        usage = ", ".join(f"{setting}=N" for setting in known) or "no settings"
        raise _cannot_load(name, f"{cls.__name__.lower()} takes {usage}")
    if cls is Level and [*positional, *settings.values()] not in [
        [n] for n in range(1, len(LEVELS) + 1)
    ]:
        raise _unknown(name, "")
    try:
        return cast(Bot, cls(*positional, **settings))
    except (TypeError, SetupError) as error:
        raise _cannot_load(name, error) from None


def _imported(name: str) -> Bot:
    module, _, attribute = name.partition(":")
    if not all(part.isidentifier() for part in re.split("[.:]", name)):
        raise _cannot_load(name, "write it as module:name")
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
            raise _cannot_load(name, f"there is no module {error.name}") from None
        faults.raised_by(error, f"raised while loading bot {name}")
        raise
    if not callable(bot):
        raise _cannot_load(name, f"{module} has no function or class with that name")
    return cast(Bot, bot)


def _unknown(name: str, others: str) -> SetupError:
    return SetupError(f"unknown bot {checks.shown(name)}; choose from {LISTED}{others}")


def _cannot_load(name: str, why: object) -> SetupError:
    return SetupError(f"cannot load bot {checks.shown(name)}: {why}")

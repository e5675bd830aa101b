"""The public surface, as lines of text. Run this file to print what `data/api.txt` should hold."""

import argparse
import dataclasses
import enum
import inspect

import nova_luna as nl
import nova_luna.envs
from nova_luna._cli import make_parser
from nova_luna.envs._gymnasium import NovaLunaEnv

MODULES = [nl, nl.bots, nl.encoding, nl.envs]


def members(cls):
    own = [base for base in cls.__mro__ if base.__module__.startswith("nova_luna")]
    names = {name for base in own for name in (*vars(base), *inspect.get_annotations(base))}
    return sorted(name for name in names if not name.startswith("_"))


def public():
    """Each public name with its object, or with None for an attribute of instances."""
    for module in MODULES:
        for name in module.__all__:
            value, path = getattr(module, name), f"{module.__name__}.{name}"
            if not inspect.ismodule(value):
                yield path, value
            if inspect.isclass(value):
                yield from (
                    (f"{path}.{each}", getattr(value, each, None)) for each in members(value)
                )


def parameters(path, function):
    """A line for each parameter, so that a new one adds a line and changes none."""
    listed = [p for p in inspect.signature(function).parameters.values() if p.name != "self"]
    for index, parameter in enumerate(listed):
        kind = parameter.kind
        place = f"position {index}" if kind is kind.POSITIONAL_OR_KEYWORD else kind.description
        default = "" if parameter.default is parameter.empty else f" = {parameter.default!r}"
        yield f"{path}({parameter.name}{default}) {place}"


def lines():
    for path, value in public():
        yield path
        is_made_by_users = inspect.isclass(value) and (
            dataclasses.is_dataclass(value) or inspect.isfunction(value.__init__)
        )
        # An enum's signature is Python's own, and changes with its version.
        if inspect.isroutine(value) or (is_made_by_users and not issubclass(value, enum.Enum)):
            yield from parameters(path, value)
        if (
            inspect.isclass(value)
            and inspect.isfunction(inspect.getattr_static(value, "__call__", None))
            and not issubclass(value, enum.Enum)
        ):
            yield from parameters(f"{path}.__call__", value.__call__)
    yield from parameters("NovaLuna-v0", NovaLunaEnv)
    [commands] = [a for a in make_parser()._actions if isinstance(a, argparse._SubParsersAction)]
    for name, parser in commands.choices.items():
        for action in parser._actions:
            yield from (
                f"nova-luna {name} {flag}" for flag in action.option_strings or [action.metavar]
            )


if __name__ == "__main__":
    print(*lines(), sep="\n")

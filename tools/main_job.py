"""A smoke test for every installation and bundle. It takes the backend and the package's files.

It imports only `nova_luna` itself, so that it gives a bundler no hints about the package's modules.
"""

import sys
from importlib import import_module
from importlib.resources import files
from importlib.util import find_spec
from pathlib import PurePosixPath

import nova_luna as nl

backend, *names = sys.argv[1:]
assert backend == nl.BACKEND, nl.BACKEND

assert names
for path in map(PurePosixPath, names):
    module = ".".join(["nova_luna", *path.with_suffix("").parts]).removesuffix(".__init__")
    if path.suffix != ".py":
        assert files("nova_luna").joinpath(str(path)).is_file(), path
    elif not module.startswith(("nova_luna.envs.", "nova_luna._pyinstaller.")):
        assert find_spec(module), module

game = nl.simulate(2, bots="greedy", seed=0).game(0)
game.save("game.json")
assert nl.Game.load("game.json").position() == game.position()
assert nl.Batch(2, seed=0).observe().any()
assert "data-tile" in game.to_svg()
assert game.to_html().count("<template") == len(game.history) + 1
assert import_module("nova_luna._cli").main(["show", "game.json", "--html", "game.html"]) == 0

if backend == "rust":
    search, short = nl.bots.Search(iterations=1), nl.Game(seed=0)
    short.play(search(short))
    assert "data-tile" in nl.review(short, search=search, seed=0).to_html()

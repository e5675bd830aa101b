"""``nova-luna play``: setting a game at the terminal up, and telling how to go on with it."""

import argparse
import itertools
import os
import shlex

from nova_luna import BACKEND, FormatError, Game, Position, SetupError
from nova_luna._cli import options as shared
from nova_luna._cli import sources
from nova_luna._cli.dialogue import Dialogue
from nova_luna._engine.bots import NAMES
from nova_luna._values import checks
from nova_luna._values.words import printable

ABOUT = "play at the terminal, against bots or people, or solo"
HUMAN = "human"


def configure(parser: argparse.ArgumentParser) -> None:
    seats = f"who sits at each seat: {HUMAN}, {shared.BOT_NAMES} (default: you, then bots)"
    parser.add_argument("seats", nargs="*", metavar="SEAT", help=seats)
    parser.add_argument("--players", type=int, metavar="N", help="1 to 4 (default: 2, or as SEAT)")
    parser.add_argument("--resume", metavar="FILE", help="go on from a save, a position or a code")
    parser.add_argument("--save", metavar="FILE", help="where to keep the game, after every move")
    parser.add_argument("--names", nargs="+", metavar="NAME", help="one for each seat")
    shared.add_setup(parser)


def run(options: argparse.Namespace) -> None:
    strongest = "search" if BACKEND == "rust" else "greedy"
    start = None if options.resume is None else sources.table(options.resume, options)
    game = _new(options) if start is None else _resumed(start, options)
    seats = options.seats or _saved_seats(game, options.resume)
    seats = seats or [HUMAN, *[strongest] * (game.num_players - 1)]
    if len(seats) != game.num_players:
        raise SetupError(f"the game has {game.num_players} seats, but {len(seats)} are named")
    bots = [None if name == HUMAN else shared.bot(name, options) for name in seats]
    if options.names:
        if len(options.names) != len(seats):
            raise SetupError(f"--names needs one name for each seat, which makes {len(seats)}")
        game.metadata["names"] = options.names
    game._unknown = game._unknown | {"seats": seats}
    own_file = options.resume if isinstance(start, Game) else None
    dialogue = Dialogue(game, bots, shared.bot(strongest, options), own_file)
    dialogue.save(options.save or own_file or _unused_path())
    try:
        dialogue.play()
    finally:
        _say_goodbye(dialogue, seats)


def _new(options: argparse.Namespace) -> Game:
    players = (len(options.seats) or 2) if options.players is None else options.players
    checks.in_range("the number of players", players, 1, 4)
    return Game(players, seed=options.seed, **shared.setup(options))


def _resumed(start: Game | Position, options: argparse.Namespace) -> Game:
    """A saved game has its pile, and a position gets one from the seed."""
    fixed = ["players", "discs", "first_game", "handicap"]
    for name in [*fixed, "seed"] if isinstance(start, Game) else fixed:
        if getattr(options, name) is not None and getattr(options, name) is not False:
            raise SetupError(f"--{name.replace('_', '-')} cannot change a game that is resumed")
    if isinstance(start, Game):
        return start
    return Game.from_position(start, seed=options.seed, backend=options.backend)


def _saved_seats(game: Game, path: str) -> list[str]:
    saved = game._unknown.get("seats", [])
    # A file never makes us import a module or start a program: that takes the user's word.
    if not isinstance(saved, list) or not _are_built_in(saved):
        raise FormatError(f"{path}: name the seats again; it has {checks.shown(saved)}")
    return saved


def _are_built_in(seats: list[str]) -> bool:
    return all(name in [HUMAN, *NAMES] for name in seats)


def _unused_path() -> str:
    paths = (f"nova-luna-{number}.json" for number in itertools.count(1))
    return next(path for path in paths if not os.path.lexists(path))


def _say_goodbye(dialogue: Dialogue, seats: list[str]) -> None:
    try:
        path = dialogue.save()
    except OSError as error:
        print(f"The game could not be saved ({error.strerror}). Keep this text as a file:")
        print(dialogue.game.to_json())
        raise
    words = [os.path.join(os.curdir, path) if path.startswith("-") else path]
    if dialogue.game.is_over:
        how = "review it: nova-luna review" if BACKEND == "rust" else "see it: nova-luna show"
    else:
        how = "go on: nova-luna play --resume"
        words += [] if _are_built_in(seats) else seats
    line = f"The game is saved. To {how} {shlex.join(words)}"
    print(line if line.isprintable() else printable(line))

"""``nova-luna play``: setting a game at the terminal up, and keeping it safe."""

import argparse
import itertools
import os

from nova_luna import BACKEND, FormatError, Game, SetupError
from nova_luna._cli import options as shared
from nova_luna._cli import overwriting, streams
from nova_luna._cli.terminal import Terminal
from nova_luna._engine.bots import NAMES
from nova_luna._values import checks
from nova_luna._values.words import printable

ABOUT = "play at the terminal, against bots or people, or solo"
HUMAN = "human"


def configure(parser: argparse.ArgumentParser) -> None:
    seats = f"who sits at each seat: {HUMAN}, {shared.BOT_NAMES} (default: you, then bots)"
    parser.add_argument("seats", nargs="*", metavar="SEAT", help=seats)
    parser.add_argument("--players", type=int, metavar="N", help="1 to 4 (default: 2, or as SEAT)")
    parser.add_argument("--resume", metavar="FILE", help="go on with a saved game")
    parser.add_argument("--save", metavar="FILE", help="where to keep the game, after every move")
    parser.add_argument("--names", nargs="+", metavar="NAME", help="one for each seat")
    shared.add_setup(parser)


def run(options: argparse.Namespace) -> None:
    strongest = "search" if BACKEND == "rust" else "greedy"
    game, seats = _resumed(options) if options.resume else _new(options)
    seats = seats or [HUMAN, *[strongest] * (game.num_players - 1)]
    if len(seats) != game.num_players:
        raise SetupError(f"the game has {game.num_players} seats, but {len(seats)} are named")
    bots = [None if name == HUMAN else shared.bot(name, options) for name in seats]
    if options.names:
        if len(options.names) != len(seats):
            raise SetupError(f"--names needs one name for each seat, which makes {len(seats)}")
        game.metadata["names"] = options.names
    keeper = Keeper(game, seats)
    keeper.save(options.save or options.resume or _unused_path(), replace=options.resume)
    try:
        Terminal(game, bots, shared.bot(strongest, options), keeper.save).play()
    finally:
        keeper.say_goodbye()


def _new(options: argparse.Namespace) -> tuple[Game, list[str]]:
    players = (len(options.seats) or 2) if options.players is None else options.players
    checks.in_range("the number of players", players, 1, 4)
    return Game(players, seed=options.seed, **shared.setup(options)), options.seats


def _resumed(options: argparse.Namespace) -> tuple[Game, list[str]]:
    for name in "players", "seed", "discs", "deck", "first_game":
        if getattr(options, name) is not None and getattr(options, name) is not False:
            raise SetupError(f"--{name.replace('_', '-')} cannot change a game that is resumed")
    overwriting.check([options.resume])
    game = Game.load(options.resume, backend=options.backend)
    if options.seats:
        return game, options.seats
    saved = game._unknown.get("seats", [])
    # A file never makes us import a module: that takes the user's word.
    if not isinstance(saved, list) or not _are_built_in(saved):
        raise FormatError(f"{options.resume}: name the seats again; it has {checks.shown(saved)}")
    return game, saved


def _are_built_in(seats: list[str]) -> bool:
    return all(name in [HUMAN, *NAMES] for name in seats)


def _unused_path() -> str:
    paths = (f"nova-luna-{number}.json" for number in itertools.count(1))
    return next(path for path in paths if not os.path.lexists(path))


class Keeper:
    """Saves the game, with the names of its seats."""

    def __init__(self, game: Game, seats: list[str]) -> None:
        self.game, self.seats, self.path = game, seats, ""
        game._unknown = game._unknown | {"seats": seats}

    def save(self, path: str | None = None, replace: str | None = None) -> str:
        """Saves to the same file as before, or from now on to a new one. Returns its path."""
        path = path or self.path
        is_ours = any(own and overwriting.is_same(path, own) for own in (self.path, replace))
        if os.path.isfile(path) and not is_ours:
            raise SetupError(f"{path} exists already; choose another name, or --resume it")
        self.game.save(path)
        self.path = path
        return path

    def say_goodbye(self) -> None:
        try:
            quoted = streams.quoted(self.save())
        except OSError as error:
            print(f"The game could not be saved ({error.strerror}). Keep this text as a file:")
            print(self.game.to_json())
            raise
        how = "see it: nova-luna show" if self.game.is_over else "go on: nova-luna play --resume"
        if not self.game.is_over and not _are_built_in(self.seats):
            quoted = " ".join([quoted, *self.seats])
        print(
            f"The game is saved. To {how} {quoted if quoted.isprintable() else printable(quoted)}"
        )

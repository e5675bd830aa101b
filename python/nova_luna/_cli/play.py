"""``nova-luna play``: set up a game in the terminal, and explain how to resume it afterward."""

import argparse
import itertools
import os
import shlex

from nova_luna import BACKEND, Game, Position, SetupError
from nova_luna._cli import options as shared
from nova_luna._cli import seats, sources
from nova_luna._cli.dialogue import Dialogue
from nova_luna._cli.seats import HUMAN, PERSON
from nova_luna._formats.document import located
from nova_luna._game import agents
from nova_luna._values import checks
from nova_luna._values.words import counted, printable
from nova_luna.bots import Search, get

ABOUT = "play in the terminal: against bots, against other people, or solo"
STRONGEST = "search" if BACKEND == "rust" else "greedy"


def configure(parser: argparse.ArgumentParser) -> None:
    who = f"who plays each seat: {HUMAN}, {shared.BOT_NAMES} (default: you, then bots)"
    parser.add_argument("seats", nargs="*", metavar="SEAT", help=who)
    players = "1 to 4 (default: one for each SEAT, or 2)"
    parser.add_argument("--players", type=int, metavar="N", help=players)
    resume = "continue from a saved game, a position file or a position code"
    parser.add_argument("--resume", metavar="FILE", help=resume)
    parser.add_argument("--save", metavar="FILE", help="where to save the game after every move")
    parser.add_argument("--names", nargs="+", metavar="NAME", help="a name for each seat")
    shared.add_setup(parser)


def run(options: argparse.Namespace) -> None:
    start = None if options.resume is None else sources.table(options.resume, options)
    game = _new(options) if start is None else _resumed(start, options)
    kinds = _kinds(game, options)
    bots = [None if kind == PERSON else agents.resolve(shared.bot(kind, options)) for kind in kinds]
    # A built-in bot is stored under its printed name, which includes a budget from the options.
    kinds = [
        bot.name if bot and seats.is_built_in(kind) else kind
        for kind, bot in zip(kinds, bots, strict=True)
    ]
    seats.store(game, kinds)
    if options.names:
        if len(options.names) != game.num_players:
            raise SetupError(
                f"--names needs {counted(game.num_players, 'name')}, one for each seat"
            )
        game.metadata["names"] = options.names
    own_file = options.resume if isinstance(start, Game) else None
    dialogue = Dialogue(game, bots, agents.resolve(shared.bot(STRONGEST, options)), own_file)
    dialogue.save(options.save or own_file or _unused_path())
    try:
        dialogue.play()
    finally:
        _say_goodbye(dialogue, kinds, options.move_seconds)


def _new(options: argparse.Namespace) -> Game:
    players = (len(options.seats) or 2) if options.players is None else options.players
    checks.in_range("the number of players", players, 1, 4)
    return Game(players, seed=options.seed, **shared.setup(options))


def _resumed(start: Game | Position, options: argparse.Namespace) -> Game:
    """A saved game already has a pile. A position gets one that is shuffled with the seed."""
    fixed = ["players", "discs", "first_game", "handicap"]
    for name in [*fixed, "seed"] if isinstance(start, Game) else fixed:
        if getattr(options, name) is not None and getattr(options, name) is not False:
            raise SetupError(
                f"--{name.replace('_', '-')} cannot be used with --resume; leave it out"
            )
    if isinstance(start, Game):
        return start
    return Game.from_position(start, seed=options.seed, backend=options.backend)


def _kinds(game: Game, options: argparse.Namespace) -> list[str]:
    """Who plays each seat: as the command line says, or else as the saved game says."""
    if options.seats:
        if len(options.seats) != game.num_players:
            has = counted(game.num_players, "seat")
            raise SetupError(f"the game has {has}, but you named {len(options.seats)}")
        return [PERSON if seat == HUMAN else seat for seat in options.seats]
    with located(options.resume):
        kinds = seats.trusted(game) or [PERSON, *[STRONGEST] * (game.num_players - 1)]
    if (options.iterations, options.seconds) == (None, None):
        return kinds
    # A new budget replaces the saved one.
    return [
        "search" if kind != PERSON and isinstance(get(kind), Search) else kind for kind in kinds
    ]


def _unused_path() -> str:
    paths = (f"nova-luna-{number}.json" for number in itertools.count(1))
    return next(path for path in paths if not os.path.lexists(path))


def _say_goodbye(dialogue: Dialogue, kinds: list[str], move_seconds: float | None) -> None:
    try:
        path = dialogue.save()
    except OSError as error:
        print(f"The game could not be saved ({error.strerror}). To keep it, copy this into a file:")
        print(dialogue.game.to_json())
        raise
    words = [os.path.join(os.curdir, path) if path.startswith("-") else path]
    if dialogue.game.is_over:
        how = "review it: nova-luna review" if BACKEND == "rust" else "see it: nova-luna show"
    else:
        how = "continue: nova-luna play --resume"
        # A file cannot bring back the user's own bots, so the command line must name them.
        if not all(map(seats.is_built_in, kinds)):
            words += [HUMAN if kind == PERSON else kind for kind in kinds]
            words += [] if move_seconds is None else ["--move-seconds", str(move_seconds)]
    line = f"The game is saved. To {how} {shlex.join(words)}"
    print(line if line.isprintable() else printable(line))

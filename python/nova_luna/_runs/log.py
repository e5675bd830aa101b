"""The lines of a match's log. Each is a saved game, whose metadata says where it belongs."""

from collections.abc import Sequence
from typing import NamedTuple

from nova_luna._engine import rng
from nova_luna._formats import records
from nova_luna._formats.document import Field
from nova_luna._game.game import Game
from nova_luna._game.referee import Forfeit
from nova_luna._values.errors import FormatError
from nova_luna._values.limits import MAX_BOTS, MAX_PLAYERS
from nova_luna._values.words import printable

VERSION = 2


class LoggedBot(NamedTuple):
    name: str
    bot: str
    handicap: int


class LoggedGame(NamedTuple):
    game: Game
    #: The seed of the match.
    seed: int
    deal: int
    #: The name on each seat.
    names: tuple[str, ...]
    #: The bots at this table. Version 1 lists all the bots of its match instead.
    bots: list[LoggedBot]
    forfeits: list[Forfeit]


def line(
    game: Game, seed: int, deal: int, bots: Sequence[LoggedBot], forfeits: list[Forfeit] | None
) -> str:
    """The line of a game. If the last forfeit stopped the game, that seat resigns here."""
    game.metadata = {
        "names": [bot.name for bot in bots],
        "deal": deal,
        "match": {"version": VERSION, "seed": str(seed), "bots": [bot._asdict() for bot in bots]},
    }
    if forfeits:
        game.metadata["forfeits"] = [forfeit._asdict() for forfeit in forfeits]
        if not game.is_over:
            game.resign(forfeits[-1].seat)
    return game.to_json()


def read(text: bytes) -> LoggedGame:
    game = Game.from_json(text)
    if "match" not in game.metadata:
        raise FormatError("this game was not played in a match, so the file is not a match log")
    metadata = Field(game.metadata, "metadata")
    match = metadata.member("match")
    if (version := match.member("version").of(int)) > VERSION:
        raise FormatError(f"the log has version {version}; upgrade nova_luna to read it")
    seed, deal = records.read_seed(match.member("seed")) or 0, metadata.member("deal").of(int)
    names = tuple(name.of(str) for name in metadata.member("names").items(MAX_PLAYERS))
    bots = [
        LoggedBot(b.member("name").of(str), b.member("bot").of(str), b.member("handicap").of(int))
        for b in match.member("bots").items(MAX_BOTS)
    ]
    if deal < 0 or game.seed != rng.output(seed, deal):
        raise FormatError(f"this game is not deal {deal} of seed {seed}")
    if len(names) != game.num_players or not {bot.name for bot in bots} >= set(names):
        raise FormatError("metadata.names must name one of the match's bots for each seat")
    if not game.is_over:
        raise FormatError("this game is not over")
    return LoggedGame(game, seed, deal, names, bots, forfeits_of(game))


def forfeits_of(game: Game) -> list[Forfeit]:
    """The forfeits that a log recorded for this game, earliest first."""
    metadata = Field(game.metadata, "metadata")
    if "forfeits" not in game.metadata:
        # Version 1 has a single reason, and the bot that failed has resigned.
        reason = printable(str(game.metadata.get("forfeit", "")))
        is_forfeit = game.resigned is not None and "match" in game.metadata
        return [Forfeit(game.resigned or 0, len(game.history) + 1, reason)] if is_forfeit else []
    forfeits = [
        Forfeit(
            each.member("seat").of(int),
            each.member("move").of(int),
            printable(each.member("reason").of(str)),
        )
        for each in metadata.member("forfeits").items(game.num_players - 1)
    ]
    if len({forfeit.seat for forfeit in forfeits} & set(range(game.num_players))) < len(forfeits):
        raise FormatError("metadata.forfeits must name different seats of this game")
    return forfeits

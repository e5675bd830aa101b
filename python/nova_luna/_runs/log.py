"""The log of a match: a line for each finished game, which is that game's JSON."""

import json
import os
from collections.abc import Iterator
from dataclasses import replace
from typing import BinaryIO

from nova_luna._engine import rng
from nova_luna._formats import files, records
from nova_luna._formats.document import Field, located
from nova_luna._game.game import Game
from nova_luna._runs.tournament import LOG_VERSION, Tournament, outcome
from nova_luna._values.errors import FormatError, SetupError
from nova_luna._values.words import printable

_START = b'{"format":"nova-luna-game"'


def resume(
    file: BinaryIO, tournament: Tournament, has_seed: bool
) -> tuple[Tournament, dict[int, list[int]]]:
    """The tournament with the log's seed, and the outcomes of the logged games by their numbers.

    Only once all of the log belongs to the match is it made ready for more lines.
    """
    outcomes: dict[int, list[int]] = {}
    end, last = 0, b"\n"
    file.seek(0)
    for count, line in enumerate(_lines(file), 1):
        end, last = end + len(line), line
        if not line.strip():
            continue
        place = f"{os.fsdecode(file.name)}, line {count}"
        with located(place):
            game = Game.from_json(line)
            seed = _seed(game)
        if not has_seed and not outcomes:
            tournament = replace(tournament, seed=seed)
        outcomes.setdefault(_number(game, tournament, place), outcome(game))
    file.truncate(end)
    file.write(b"" if last.endswith(b"\n") else b"\n")
    return tournament, outcomes


def _lines(file: BinaryIO) -> Iterator[bytes]:
    """All lines but a last one that a kill has cut."""
    while line := file.readline(files.MAX_SIZE + 1):
        if not line.endswith(b"\n") and len(line) <= files.MAX_SIZE and _is_cut(line):
            return
        yield line


def _is_cut(line: bytes) -> bool:
    try:
        json.loads(line)
    except (ValueError, RecursionError):
        return line.startswith(_START) or _START.startswith(line)
    return False


def _seed(game: Game) -> int:
    if "match" not in game.metadata:
        raise FormatError("this game is from no match, so the file is no log")
    match = Field(game.metadata, "metadata").member("match")
    if (version := match.member("version").of(int)) > LOG_VERSION:
        raise FormatError(f"the log has version {version}, which is newer than this release")
    Field(game.metadata, "metadata").member("deal").of(int)
    return records.read_seed(match.member("seed")) or 0


def _number(game: Game, tournament: Tournament, place: str) -> int:
    """The number of a logged game, if it belongs to the tournament."""
    found, deal, seatings = game.metadata, int(game.metadata["deal"]), tournament.seatings
    seated = [[tournament.names[bot] for bot in seating] for seating in seatings]
    seating = seated.index(found["names"]) if found.get("names") in seated else 0
    number, setup = deal * len(seatings) + seating, tournament.run(seating).setup
    own = tournament.metadata(number)
    bots = printable(json.dumps(found["match"].get("bots")))[:500]
    differences = {
        f"the seed {found['match']['seed']}": found["match"]["seed"] != str(tournament.seed),
        "another set-up": game._setup._replace(backend=setup.backend) != setup,
        f"other bots, {bots}": any(found.get(name) != value for name, value in own.items()),
        "another deal": deal < 0 or game.seed != rng.output(tournament.seed, deal),
        "a game that is not over": not game.is_over,
    }
    for difference in filter(differences.get, differences):
        raise SetupError(f"{place}: the log has {difference}; give this match a log of its own")
    return number

"""Who sits where, and what a visitor's token allows.

A game's metadata has three lists with an entry for each seat: `names`, `kinds` ("person" or the
name of a bot) and `tokens`. People who share a screen share a token. A game without kinds or
tokens was played elsewhere, and can only be studied.
"""

import secrets

from flask import abort, request

import nova_luna as nl

MAX_NAME = 40
PERSON = "person"
LEVELS = {f"level-{n}": n for n in range(1, 11)}
#: The choices of the form, with their labels.
KINDS = {PERSON: "Person"} | {kind: f"Level {n}" for kind, n in LEVELS.items()}


def _per_seat(game: nl.Game, key: str) -> list[str]:
    """Other programs write metadata too, so a list of the wrong length counts as missing."""
    values = game.metadata.get(key)
    fits = isinstance(values, list) and len(values) == game.num_players
    return [str(value) for value in values] if fits and values else []


def names(game: nl.Game) -> list[str]:
    """A name for every seat. Unnamed players are numbered from 1."""
    given = _per_seat(game, "names") or [""] * game.num_players
    if given[0] == "Player 0":  # Stored games may number their unnamed players from 0.
        given = ["" if name == f"Player {seat}" else name for seat, name in enumerate(given)]
    played_by = _per_seat(game, "kinds") or [PERSON] * game.num_players
    return [
        name[:MAX_NAME].encode(errors="replace").decode() or default_name(kind, seat)
        for seat, (name, kind) in enumerate(zip(given, played_by, strict=True))
    ]


def default_name(kind: str, seat: int) -> str:
    return KINDS[kind] if kind in LEVELS else f"Player {seat + 1}"


def kinds(game: nl.Game) -> list[str]:
    """Who plays each seat. The list is empty unless the game is played on this board."""
    return _per_seat(game, "kinds") if _per_seat(game, "tokens") else []


def people(game: nl.Game) -> list[int]:
    return [seat for seat, kind in enumerate(kinds(game)) if kind == PERSON]


def is_bots_turn(game: nl.Game) -> bool:
    return bool(kinds(game)) and not game.is_over and game.current_player not in people(game)


def is_real_table(game: nl.Game) -> bool:
    return "table" in game.metadata


def is_on_several_devices(game: nl.Game) -> bool:
    return len({_per_seat(game, "tokens")[seat] for seat in people(game)}) > 1


def opened_by(game: nl.Game, token: str) -> list[int]:
    """The seats that a token may play."""
    return [seat for seat in people(game) if _matches(token, _per_seat(game, "tokens")[seat])]


def is_host(game: nl.Game, token: str) -> bool:
    return "host" in game.metadata and _matches(token, str(game.metadata["host"]))


def _matches(token: str, secret: str) -> bool:
    return bool(token) and secrets.compare_digest(token.encode(), secret.encode())


def own(game: nl.Game) -> list[int]:
    """The seats of the visitor who made this request. A spectator has none."""
    found = opened_by(game, request.args.get("token", ""))
    if "token" in request.args and not found:
        abort(403, "This link does not belong to any player. Check that you copied all of it.")
    return found


def may_get_help(game: nl.Game) -> bool:
    """Hints and take-backs are allowed only when all the people are at the visitor's screen."""
    return bool(own(game)) and not is_on_several_devices(game)


def may_study(game: nl.Game) -> bool:
    return game.is_over or is_real_table(game) or not people(game)

"""What the templates show of a game. Ids and coordinates appear only if they are asked for."""

import re
from collections.abc import Mapping

from flask import request
from markupsafe import Markup, escape

import nova_luna as nl

#: To pass to `describe`, so that no name is mistaken for a tile.
SEATS = ["{0}", "{1}", "{2}", "{3}"]
_PLACEMENT = re.compile(r"(?:[Tt]ile )?(\d+)(?:@| at )(-?\d+),(-?\d+)")
_TILES = re.compile(r"[Tt]iles? (\d+(?:(?:, | and )\d+)*)")


def wants(option: str) -> bool:
    """The script asks for "narrow" on a phone, and for "labels" at the player's wish."""
    return option in request.headers.get("Picture", "").split()


def table(game: nl.Game, marks: Mapping[nl.Move, str] = {}) -> Markup:
    preview = {move: text for move, text in marks.items() if isinstance(move, nl.Place)}
    return Markup(game.to_svg(preview=preview, narrow=wants("narrow"), labels=wants("labels")))


def picture(tile: nl.Tile) -> Markup:
    return Markup(tile.to_svg(labels=wants("labels")))


def choices(game: nl.Game) -> dict[str, list[tuple[int, int]]]:
    """Each legal move, with the tasks that it would complete."""
    return {str(move): game.preview(move) for move in game.legal_moves()}


def chip(tile: nl.Tile, cell: str = "", mark: str = "") -> Markup:
    """A tile as players call it, by its color and cost."""
    color, label = tile.color.name.lower(), f" #{tile.id}{cell}" if wants("labels") else ""
    html = Markup('<b class="chip {}" data-about="{}">{} {}{}</b>')
    return html.format(color, tile.id, color, tile.cost, f"{label} ({mark})" if mark else label)


def move(game: nl.Game, move: nl.Move, mark: str = "") -> str:
    if isinstance(move, nl.Place):
        return chip(game.deck[move.tile_id], f" at {move.x},{move.y}", mark)
    return "Refill" if move is nl.REFILL else "End phase 1"


def words(game: nl.Game, text: str, marks: Mapping[nl.Move, str] = {}) -> Markup:
    """The library's words about `SEATS`, with chips for their tiles and with the names."""

    def tiles(found: re.Match[str]) -> str:
        return re.sub(r"\d+", lambda id: chip(game.deck[int(id[0])]), found[1])

    def placement(found: re.Match[str]) -> str:
        place = nl.Place(*map(int, found.groups()))
        return move(game, place, marks.get(place, ""))

    html = _TILES.sub(tiles, _PLACEMENT.sub(placement, str(escape(text))))
    return Markup(html).format(*(name(game, seat) for seat in range(game.num_players)))


def name(game: nl.Game, seat: int) -> Markup:
    return Markup("<bdi>{}</bdi>").format(game.metadata["names"][seat])


def value(game: nl.Game, value: float) -> str:
    """A chance, or in solo a score. Only a proof gives 0% or 100%."""
    if game.num_players == 1:
        return f"{abs(value):.0f}"
    return f"{value if value in (0, 1) else min(max(value, 0.01), 0.99):.0%}"


def amount(game: nl.Game, amount: float, sign: str = "") -> str:
    return f"{amount:{sign}.1f} points" if game.num_players == 1 else f"{amount:{sign}.0%}"

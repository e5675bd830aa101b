"""What ``nova-luna play`` asks a person, and what each number means as an answer."""

import itertools
from collections.abc import Iterator
from dataclasses import dataclass

from nova_luna import Game, Move, Place
from nova_luna._cli import screens
from nova_luna._cli.screens import Page
from nova_luna._render import lines, text
from nova_luna._render.text import Style


@dataclass
class AnyMove:
    """All the moves in one list. Scripts that pipe their answers in rely on its numbers."""

    game: Game

    prompt = "number, hint, undo"

    def choices(self) -> list[list[Move]]:
        """The moves that each number stands for, from 1 on."""
        return [[move] for move in self.game.legal_moves()]

    def pages(self, style: Style, height: int) -> list[Page]:
        table = text.table(self.game._scene(), style, last=self.game.current_player)
        return [["", table, "", *self._listing(style)]]

    def _listing(self, style: Style) -> Iterator[str]:
        numbered = enumerate(self.game.legal_moves(), 1)
        for id, group in itertools.groupby(numbered, lambda pair: _tile_id(pair[1])):
            entries = [f"{number:4}) {self._label(move):9}" for number, move in group]
            if id:
                yield f"Take {style.face(self.game.deck[id])} to x,y:"
            yield from map(str.rstrip, lines.flow(entries, min(style.width, text.WIDTH), ""))

    def _label(self, move: Move) -> str:
        if not isinstance(move, Place):
            return str(move)
        return f"{move.x},{move.y} {_gain(self.game, [move])}".rstrip()


@dataclass
class WhichTile:
    """The tiles on offer, and a refill or the end of the phase."""

    game: Game

    prompt = "tile, hint, undo, table"

    def choices(self) -> list[list[Move]]:
        return [list(moves) for _, moves in itertools.groupby(self.game.legal_moves(), _tile_id)]

    def pages(self, style: Style, height: int) -> list[Page]:
        scene, entries = self.game._scene(), []
        for number, moves in enumerate(self.choices(), 1):
            id = _tile_id(moves[0])
            what = style.face(self.game.deck[id]) if id else moves[0]
            entries.append(f"{number}) {what} {_gain(self.game, moves)}".rstrip())
        later = map(style.face, scene.clockwise()[len(scene.offer) :])
        wheel = lines.flow(entries, style.width, " | ", "Offer: ")
        wheel += lines.flow(later, style.width, " | ", "Then:  ")
        return screens.overview(scene, self.game.current_player, wheel, style, height)


@dataclass
class WhichCell:
    """The free cells for the tile that was chosen, with their numbers in the display."""

    game: Game
    moves: list[Place]

    prompt = "cell, back, hint"

    def choices(self) -> list[list[Move]]:
        return [[move] for move in self.moves]

    def pages(self, style: Style, height: int) -> list[Page]:
        free = {
            (move.x, move.y): [f"{number}){_gain(self.game, [move])}"]
            for number, move in enumerate(self.moves, 1)
        }
        face = style.face(self.game.deck[self.moves[0].tile_id])
        question = [f"Where does {face} go?"]
        player = self.game.current_player
        return screens.display(self.game._scene(), player, free, [], question, style, height)


Question = AnyMove | WhichTile | WhichCell


def _tile_id(move: Move) -> int:
    return move.tile_id if isinstance(move, Place) else 0


def _gain(game: Game, moves: list[Move]) -> str:
    """The most tasks that one of the moves completes, if any."""
    most = max(len(game.preview(move)) for move in moves)
    return f"+{most}" if most else ""

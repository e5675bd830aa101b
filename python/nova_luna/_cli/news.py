"""Telling what happened in a game at the terminal."""

from collections.abc import Iterator
from dataclasses import dataclass, field

from nova_luna import Ending, Event, Game, Place
from nova_luna._render import lines, text
from nova_luna._render.text import Style
from nova_luna._values.words import counted

#: Of the lines of news before a question, so many come at once. Two more may follow.
_AT_ONCE = 5


def of_move(event: Event, name: str) -> Iterator[str]:
    """Unlike `Event.describe`, it spells the move as one types it, and as scripts read it."""
    tasks = f", completing {counted(len(event.completed), 'task')}" if event.completed else ""
    yield f"{name} plays {event.move}{tasks}."
    if event.drawn:
        why = "empty, and is " * isinstance(event.move, Place)
        yield f"The wheel is {why}refilled with {counted(len(event.drawn), 'tile')}."


def of_result(game: Game, style: Style) -> Iterator[str]:
    scene = game._scene()
    yield f"{scene.reason}."
    if game.winner is None:
        yield f"Game over. The score is {game.score}; under 100 is good."
    else:
        winner = text.names(scene, style)[game.winner]
        how = " the tie-break" * (game.ending is Ending.TIE_BREAK)
        ranking = text.in_order(scene, style, game.ranking)
        yield f"Game over. {winner} wins{how}. Ranking: {ranking}."


@dataclass
class News:
    """What is printed between an answer and the next question, which needs most of the screen."""

    is_limited: bool
    _printed: int = 0
    _held: list[tuple[Event, list[str]]] = field(default_factory=list)

    def tell(self, wrapped: list[str], event: Event | None = None) -> None:
        """Only a move may be held back, since the log has it."""
        if event and self.is_limited and (self._held or self._printed + len(wrapped) > _AT_ONCE):
            self._held.append((event, wrapped))
        else:
            print(*wrapped, sep="\n", flush=True)
            self._printed += len(wrapped)

    def close(self, width: int, in_full: bool = False) -> int:
        """Tells of the moves that were held back. Returns how many lines were printed in all."""
        rest = [line for _, wrapped in self._held for line in wrapped]
        if rest and not in_full and self._printed + len(rest) > _AT_ONCE + 2:
            refill = ", and the wheel is refilled" * any(event.drawn for event, _ in self._held)
            moves = counted(len(self._held), "more move")
            rest = lines.wrap(f"Then {moves}{refill}: type 'log' to see.", width)
        if rest:
            self.tell(rest)
        printed, self._printed, self._held = self._printed, 0, []
        return printed

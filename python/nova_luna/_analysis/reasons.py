"""Why one move is better than another, in a player's words. Each claim is read off the lines."""

from collections.abc import Iterator, Sequence

from nova_luna._game.display import Display
from nova_luna._game.game import Game
from nova_luna._game.position import Position
from nova_luna._values.moves import END_PHASE, REFILL, Move, Place
from nova_luna._values.reports import Event
from nova_luna._values.words import counted, listed, player_name


class Course:
    """A line, played out. What it draws is made up, and must not be told."""

    def __init__(self, position: Position, line: Sequence[Move]) -> None:
        self.start, self.move, self.mover = position, line[0], position.current_player
        self.end = Game.from_position(position, seed=0)
        for move in line:
            self.end.play(move)
        self.events, self.next = self.end.events(), self.end.positions()[1]
        self.draws = bool(self.events[-1].drawn)

    @property
    def name(self) -> str:
        names: dict[Move, str] = {REFILL: "a refill", END_PHASE: "ending phase 1"}
        return names.get(self.move, str(self.move))

    def cost(self, event: Event) -> int:
        return self.start.deck[event.move.tile_id].cost if isinstance(event.move, Place) else 0

    def totals(self, player: int) -> tuple[int, int]:
        """The discs that a player places, and the time that this takes."""
        own = [event for event in self.events if event.player == player]
        return sum(event.discs_placed for event in own), sum(map(self.cost, own))

    def tiles(self) -> dict[int, Event]:
        return {e.move.tile_id: e for e in self.events if isinstance(e.move, Place)}

    def blocked(self) -> set[tuple[int, int]]:
        """The tasks that the first move leaves no way to complete."""
        before, after = (
            {
                (task.tile.id, task.index)
                for task in _display(at, self.mover).tasks()
                if task.blocked
            }
            for at in (self.start, self.next)
        )
        return after - before

    def nearly_done(self) -> int:
        """The mover's tasks that lack only one dot at the end of the line."""
        tasks = _display(self.end, self.mover).tasks()
        return sum(sum(task.missing) == 1 and not task.blocked for task in tasks)


def describe(played: Course, best: Course, loss: float, names: Sequence[str] | None) -> str:
    seats = [player_name(player, names) for player in range(played.start.num_players)]
    if played.move == best.move:
        sentences = [f"the search finds nothing better than {played.name}", *_outcome(best, seats)]
    else:
        is_decisive = loss == 1 and len(seats) > 1
        verb = "wins by force, and {} loses" if is_decisive else "is better than {}"
        reasons = [*_at_once(played, best, seats), *_later(played, best, seats)]
        if not (played.end.is_over or best.end.is_over):
            reasons += _prospects(played, best, seats)
        outcomes = [*_outcome(best, seats), *_outcome(played, seats)]
        if not reasons and all(best.totals(p) == played.totals(p) for p in range(len(seats))):
            reasons = ["the lines do the same for discs and time, so the gain lies beyond them"]
            outcomes = []
        sentences = [f"{best.name} {verb.format(played.name)}", *reasons[:3], *outcomes]
    return " ".join(f"{words[0].upper()}{words[1:]}." for words in sentences)


def _at_once(played: Course, best: Course, seats: Sequence[str]) -> Iterator[str]:
    """What the better move itself does better."""
    if not isinstance(best.move, Place):
        return
    ours, theirs, merits = best.events[0], played.events[0], []
    if ours.discs_placed > theirs.discs_placed:
        against = f" instead of {theirs.discs_placed}" if theirs.discs_placed else ""
        merits.append(f"places {_discs(ours.discs_placed)} at once{against}")
    if best.cost(ours) < played.cost(theirs):
        merits.append(f"costs {best.cost(ours)} instead of {played.cost(theirs)}")
    if _moves_again(best) and not _moves_again(played) and not played.next.is_over:
        merits.append(f"lets {seats[best.mover]} move again")
    if merits:
        yield f"it {listed(merits)}"


def _later(played: Course, best: Course, seats: Sequence[str]) -> Iterator[str]:
    """The one tile that does the most for the mover, and the one that does the most harm."""
    if not (isinstance(best.move, Place) and isinstance(played.move, Place)):
        return
    gained = [event for event in best.events[1:] if event.player == best.mover]
    if event := _key_move(gained, played):
        words = f"{best.name} prepares {event.move}, which places {_discs(event.discs_placed)}"
        yield words + _otherwise(event, played, seats)
    left = [event for event in played.events if event.player != best.mover]
    if event := _key_move(left, best):
        assert isinstance(event.move, Place)
        words = f"{played.name} leaves tile {event.move.tile_id} to {seats[event.player]}"
        words += f", who places {_discs(event.discs_placed)} with it"
        yield words + _otherwise(event, best, seats)


def _key_move(events: Sequence[Event], other: Course) -> Event | None:
    """The placement that gets the most discs more from its tile than its player does otherwise."""

    def lead(event: Event) -> int:
        same = _same_tile(event, other)
        return event.discs_placed - (
            same.discs_placed if same and same.player == event.player else 0
        )

    return max((event for event in events if lead(event) > 0), key=lead, default=None)


def _same_tile(event: Event, other: Course) -> Event | None:
    return other.tiles().get(event.move.tile_id) if isinstance(event.move, Place) else None


def _otherwise(event: Event, other: Course, seats: Sequence[str]) -> str:
    """What becomes of a tile in the other line."""
    same = _same_tile(event, other)
    if same is None or same is other.events[0]:
        return ""
    if same.player != event.player:
        return f"; after {other.name}, {seats[same.player]} takes that tile"
    return f"; after {other.name}, that tile places {same.discs_placed or 'none'}"


def _prospects(played: Course, best: Course, seats: Sequence[str]) -> Iterator[str]:
    """What counts beyond the next draw."""
    who, are_placements = seats[best.mover], {type(best.move), type(played.move)} == {Place}
    if best.move is REFILL:
        discs = played.events[0].discs_placed
        better = sum(_most_tasks(best, tile.id) > discs for tile in best.start.unseen)
        yield (
            f"{played.name} places {_discs(discs)} for {played.cost(played.events[0])} time, and "
            f"{better or 'none'} of the {best.start.pile_size} unseen tiles would place more"
        )
    if tiles := sorted({str(id) for id, _ in played.blocked() - best.blocked()}):
        if len(played.blocked()) > len(best.blocked()):
            tasks = counted(len(played.blocked() - best.blocked()), "task")
            which = f"{'tile' if len(tiles) == 1 else 'tiles'} {listed(tiles)}"
            yield f"{played.name} blocks {tasks} of {which} for good"
    first, other = best.end.current_player, played.end.current_player
    if best.draws and played.draws and first == best.mover != other:
        yield f"after {best.name}, {who} gets the first pick of the new tiles, not {seats[other]}"
    if are_placements and best.nearly_done() > played.nearly_done():
        tasks = counted(best.nearly_done(), "task")
        against = played.nearly_done() or "none"
        yield f"after {best.name}, {who} ends up one dot short of {tasks}, against {against}"


def _outcome(course: Course, seats: Sequence[str]) -> Iterator[str]:
    """What a line does for each player, the mover first."""
    end, mover = course.end, course.mover
    if len(seats) == 1:
        yield _solo_outcome(course)
    elif course.move is not REFILL:
        parts: list[str] = []
        for player in sorted(range(len(seats)), key=lambda player: player != mover):
            discs, time = course.totals(player)
            if time:
                verb = "" if parts else " places"
                parts.append(f"{seats[player]}{verb} {_discs(discs)} for {time} time")
        if end.winner is None:
            until = " up to the refill" if course.draws else ""
            yield f"with {course.name}, {listed(parts)}{until}"
        elif course.events[-1].player == end.winner and not end.players[end.winner].discs_left:
            last = "" if len(course.events) == 1 else f" with {course.events[-1].move}"
            yield f"with {course.name}, {listed(parts)}, and {seats[end.winner]} wins{last}"
        else:
            yield f"with {course.name}, {listed(parts)}, and {seats[end.winner]} wins on the count"


def _solo_outcome(course: Course) -> str:
    end, (discs, cost) = course.end, course.totals(0)
    if not cost:
        return f"ending phase 1 now notes {end.note} points"
    words = f"the line of {course.name} places {_discs(discs)} for a cost of {cost}"
    if end.is_over:
        left = end.players[0].discs_left
        return f"{words}, {f'leaves {left} unplaced ' if left else ''}and scores {end.score}"
    return f"{words}, and phase 1 notes {end.note} points" if course.draws else words


def _moves_again(course: Course) -> bool:
    after = course.next
    return after.num_players > 1 and not after.is_over and after.current_player == course.mover


def _most_tasks(course: Course, id: int) -> int:
    """What an unseen tile could complete for the mover."""
    display, tile = _display(course.start, course.mover), course.start.deck[id]
    most = max(len(display.with_tile(tile, *cell).completed()) for cell in display.free_cells())
    return most - len(display.completed())


def _display(game: Game | Position, player: int) -> Display:
    return game.players[player].display


def _discs(number: int) -> str:
    return counted(number, "disc") if number else "no disc"

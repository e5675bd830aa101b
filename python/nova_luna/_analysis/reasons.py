"""Why one move is better than another, in a player's words. Each claim is read off the lines."""

from collections.abc import Iterator, Sequence

from nova_luna._game.display import Display
from nova_luna._game.game import Game
from nova_luna._game.position import Position
from nova_luna._values.moves import END_PHASE, REFILL, Move, Place
from nova_luna._values.reports import Event
from nova_luna._values.tiles import Tile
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
        names: dict[Move, str] = {REFILL: "a refill", END_PHASE: "the end of phase 1"}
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

    def lead(self) -> int:
        """How many more discs the mover places than the best of the others."""
        others = [self.totals(p)[0] for p in range(self.start.num_players) if p != self.mover]
        return self.totals(self.mover)[0] - max(others, default=0)

    def nearly_done(self, player: int) -> int:
        """A player's tasks that lack only one dot at the end of the line."""
        tasks = _display(self.end, player).tasks()
        return sum(sum(task.missing) == 1 and not task.blocked for task in tasks)


def describe(played: Course, best: Course, loss: float, names: Sequence[str] | None) -> str:
    seats = [player_name(player, names) for player in range(played.start.num_players)]
    if played.move == best.move:
        sentences = [f"the search finds nothing better than {played.name}"]
    elif loss == 1 and len(seats) > 1:
        sentences = [f"{best.name} wins by force, and {played.name} loses"]
        sentences += _later(played, best, seats)
    else:
        reasons = [*_at_once(played, best, seats), *_later(played, best, seats)]
        if not (played.end.is_over or best.end.is_over):
            reasons += [*_refill(played, best, seats), *_prospects(played, best, seats)]
        sentences = [f"{best.name} is better than {played.name}", *reasons[:3]]
    outcomes = {course.name: _outcome(course, seats) for course in (best, played)}
    if played.move != best.move and len(set(outcomes.values())) == 1:
        outcomes = {"either move": outcomes[best.name]}
    sentences += [f"with {name}, {outcome}" for name, outcome in outcomes.items() if outcome]
    are_comparable = len(seats) > 1 and best.draws and REFILL not in (best.move, played.move)
    if are_comparable and best.lead() < played.lead():
        sentences.append("so the gain is not in discs yet: the search expects it after the refill")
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
    """The one tile that does the most for the mover, and the one that does the most for another."""
    if not (isinstance(best.move, Place) and isinstance(played.move, Place)):
        return
    gained = _key_move([e for e in best.events[1:] if e.player == best.mover], best, played)
    if gained:
        words = f"{best.name} leads to {gained.move}, which places {_discs(gained.discs_placed)}"
        yield words + _otherwise(gained, played, seats)
    left = _key_move([e for e in played.events if e.player != best.mover], played, best)
    if left and isinstance(left.move, Place):
        words = f"{played.name} leaves tile {left.move.tile_id} to {seats[left.player]}"
        words += f", who places {_discs(left.discs_placed)} with it"
        if not gained or _same_tile(left, best) is not gained:
            yield words + _otherwise(left, best, seats)
    spared = [str(id) for id in played.tiles() if id not in best.tiles()]
    if len(seats) == 1 and spared and best.tiles().keys() < played.tiles().keys():
        yield f"its line does without {_tiles(spared)}"


def _key_move(events: Sequence[Event], course: Course, other: Course) -> Event | None:
    """The placement that gets the most discs more from its tile than its player does otherwise.

    A single disc is worth a word only if its player does not get it back elsewhere.
    """

    def gain(event: Event) -> int:
        same = _same_tile(event, other)
        otherwise = same.discs_placed if same and same.player == event.player else 0
        more = event.discs_placed - otherwise
        is_kept = course.totals(event.player)[0] > other.totals(event.player)[0]
        return more if more > 1 or is_kept else 0

    return max((event for event in events if gain(event) > 0), key=gain, default=None)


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


def _refill(played: Course, best: Course, seats: Sequence[str]) -> Iterator[str]:
    """Who picks first from the new tiles, and how likely those are to beat the tile at hand."""
    who, first, other = seats[best.mover], best.end.current_player, played.end.current_player
    if best.draws and played.draws and first == best.mover != other:
        yield f"after {best.name}, {who} gets the first pick of the new tiles, not {seats[other]}"
    if REFILL in (best.move, played.move):
        taken, unseen = played if best.move is REFILL else best, best.start.unseen
        worth = taken.events[0].discs_placed, -taken.cost(taken.events[0])
        better = sum((_most_tasks(best, tile), -tile.cost) > worth for tile in unseen)
        if (3 * better > len(unseen)) == (best.move is REFILL):
            share = f"{better} of the {counted(len(unseen), 'unseen tile')}"
            than = f"would place more discs than {taken.name}, or as many for less time"
            yield f"{share} {than}" if best.move is REFILL else f"only {share} {than}"


def _prospects(played: Course, best: Course, seats: Sequence[str]) -> Iterator[str]:
    """What the displays hold for later."""
    if len(played.blocked()) > len(best.blocked()):
        lost = played.blocked() - best.blocked()
        tiles = _tiles([str(id) for id in sorted({id for id, _ in lost})])
        yield f"{played.name} blocks {counted(len(lost), 'task')} of {tiles} for good"
    if not (isinstance(best.move, Place) and isinstance(played.move, Place)):
        return
    for player in _mover_first(best):
        good, bad = (best, played) if player == best.mover else (played, best)
        more, fewer = good.nearly_done(player), bad.nearly_done(player)
        if more - fewer >= (1 if player == best.mover else 2):
            tasks = f"{counted(more, 'task')} with only one dot missing, against {fewer or 'none'}"
            yield f"after the line of {good.name}, {seats[player]} has {tasks}"


def _outcome(course: Course, seats: Sequence[str]) -> str:
    """What a line does for each player, the mover first. That of a refill does nothing."""
    if len(seats) == 1:
        return _solo_outcome(course)
    end, last = course.end, course.events[-1]
    parts: list[str] = []
    for player in _mover_first(course):
        discs, time = course.totals(player)
        if time:
            parts.append(f"{seats[player]} spends {time} time on {_discs(discs)}")
    if end.winner is None:
        return f"{listed(parts)} up to the refill" if parts and course.draws else listed(parts)
    how = "when the tiles run out" if end.players[end.winner].discs_left else f"with {last.move}"
    return f"{listed(parts)}, and {seats[end.winner]} wins {how}"


def _solo_outcome(course: Course) -> str:
    end, (discs, cost) = course.end, course.totals(0)
    parts = [f"the line places {_discs(discs)} for a cost of {cost}"] if cost else []
    if end.is_over:
        left = end.players[0].discs_left
        parts += [f"leaves {left} unplaced"] if left else []
        parts.append(f"scores {end.score}")
    elif end.note != course.start.note:
        parts.append(f"{'' if parts else 'the line '}notes {end.note} points for phase 1")
    return listed(parts)


def _moves_again(course: Course) -> bool:
    after = course.next
    return after.num_players > 1 and not after.is_over and after.current_player == course.mover


def _most_tasks(course: Course, tile: Tile) -> int:
    """What an unseen tile could complete for the mover."""
    display = _display(course.start, course.mover)
    most = max(len(display.with_tile(tile, *cell).completed()) for cell in display.free_cells())
    return most - len(display.completed())


def _display(game: Game | Position, player: int) -> Display:
    return game.players[player].display


def _discs(number: int) -> str:
    return counted(number, "disc") if number else "no disc"


def _tiles(ids: Sequence[str]) -> str:
    return f"{'tile' if len(ids) == 1 else 'tiles'} {listed(ids)}"


def _mover_first(course: Course) -> list[int]:
    return sorted(range(course.start.num_players), key=lambda player: player != course.mover)

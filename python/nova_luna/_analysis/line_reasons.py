"""Reasons that come from what happens in the two lines: discs, time, and who gets which tile."""

from collections.abc import Iterator

from nova_luna._analysis.display_reasons import Prospects
from nova_luna._analysis.variation import TIME_PER_DISC, Comparison, Reason
from nova_luna._values.moves import END_PHASE
from nova_luna._values.words import counted

#: The weight of a win, which is divided by the number of moves that it takes.
WIN = 6
#: The weights of choosing first after a refill, and of moving twice in a row.
FIRST_PICK, EXTRA_TURN = 0.7, 0.3
#: The first pick counts for less if it is more moves away than this.
HORIZON = 5
#: What comes later in a line is less certain and harder to see, so its weight is scaled by this.
LATER = 0.85


def own_win(lines: Comparison) -> Iterator[Reason]:
    best, played = lines
    if best.end.winner != lines.mover or played.end.winner == lines.mover:
        return
    if len(best.events) == 1:
        yield Reason(WIN, ("it ends the game at once",))
    elif not best.end.players[lines.mover].discs_left:
        last = list(best.taken)[-1]
        yield Reason(WIN / len(best.events), ("it leads to ", last, ", which places the last disc"))


def opponents_win(lines: Comparison) -> Iterator[Reason]:
    best, played = lines
    winner = played.end.winner
    if winner is None or winner == lines.mover or best.end.winner not in (None, lines.mover):
        return
    weight = WIN / max(len(played.events), 2)
    if played.end.players[winner].discs_left:
        yield Reason(weight, ("in the other line, the tiles run out and ", winner, " wins"))
    else:
        last = list(played.taken)[-1]
        yield Reason(weight, ("the move played lets ", winner, " win with ", last))


def discs_now(lines: Comparison) -> Iterator[Reason]:
    more, fewer = (line.events[0].discs_placed for line in lines)
    if more > fewer:
        other = f"only {fewer}" if fewer else "none"
        words = f"it places {counted(more, 'disc')} right away, and the move played places {other}"
        yield Reason(lines.lasting(more - fewer, lines.mover), (words,))


def lower_cost(lines: Comparison) -> Iterator[Reason]:
    best, played = lines
    if not (best.tile and played.tile and best.tile.cost < played.tile.cost):
        return
    weight = lines.lasting((played.tile.cost - best.tile.cost) / TIME_PER_DISC, lines.mover)
    words = f"it costs {best.tile.cost} instead of {played.tile.cost}"
    again = [not v.after_move.is_over and v.after_move.current_player == v.mover for v in lines]
    if not lines.is_solo and again == [True, False]:
        yield Reason(weight + EXTRA_TURN, (f"{words}, so ", lines.mover, " moves again"))
    elif best.events[0].discs_placed == played.events[0].discs_placed > 0:
        yield Reason(weight, (f"{words}, and places just as many discs",))
    else:
        yield Reason(weight, (words,))


def later_tile(lines: Comparison) -> Iterator[Reason]:
    """A tile that the mover takes later in the best line does less for them in the other line."""
    (best, played), mover = lines, lines.mover
    if best.discs(mover) < played.discs(mover):
        return
    for tile, event in list(best.taken.items())[1:]:
        other = played.taken.get(tile)
        fewer = other.discs_placed if other and other.player == mover else 0
        if event.player != mover or event.discs_placed <= fewer:
            continue
        weight = LATER * lines.lasting(event.discs_placed - fewer, mover)
        discs = counted(event.discs_placed, "disc")
        if other and other.player == mover:
            rest = f", which later places {discs} instead of {fewer or 'none'}"
            yield Reason(weight, ("it sets up ", tile, rest))
        elif best.tile != played.tile:
            gain = "it leads to ", tile, f", which places {discs}; in the other line, "
            yield Reason(weight, (*gain, other.player if other else "nobody", " takes that tile"))


def tile_left(lines: Comparison) -> Iterator[Reason]:
    """An opponent scores with a tile that they do not get in the best line."""
    best, played = lines
    for tile, event in played.taken.items():
        player, other = event.player, best.taken.get(tile)
        if player == lines.mover or not event.discs_placed or (other and other.player == player):
            continue
        if played.discs(player) > best.discs(player):
            weight = lines.lasting(event.discs_placed, player) * (1 if tile == best.tile else LATER)
            what = "that tile" if tile == best.tile else tile
            rest = f", who places {counted(event.discs_placed, 'disc')} with it"
            yield Reason(weight, ("the move played leaves ", what, " to ", player, rest))


def tile_avoided(lines: Comparison) -> Iterator[Reason]:
    """In solo, the best line places as many discs without one of the other line's tiles."""
    best, played = lines
    saved = played.cost(0) - best.cost(0)
    if lines.is_solo and saved > 0 and best.discs(0) >= played.discs(0):
        for tile in played.taken:
            if tile not in best.taken:
                rest = f", and costs {saved} less in all"
                weight = min(saved, tile.cost) / TIME_PER_DISC
                yield Reason(weight, ("its line does without ", tile, rest))


def first_pick(lines: Comparison) -> Iterator[Reason]:
    best, played = lines
    if lines.is_solo or best.first_pick != lines.mover or played.first_pick is None:
        return
    # A refill is sure to bring the first pick. After a placement, it depends on the replies.
    verb = "should get" if best.tile else "gets"
    pick = "the first pick of the new tiles"
    weight = FIRST_PICK * min(1, HORIZON / len(best.events))
    if played.first_pick != lines.mover:
        rest = f" {verb} {pick}, which goes to ", played.first_pick, " in the other line"
        yield Reason(weight, (lines.mover, *rest))
    elif best.tile and not played.tile:
        yield Reason(weight, (lines.mover, f" should still get {pick} after taking it"))


def tile_or_refill(lines: Comparison) -> Iterator[Reason]:
    """Compare the tile that one of the moves takes with the unseen tiles that the other hopes for.

    A tile does better if it places more discs, or as many at a lower cost.
    """
    best, played = lines
    placing = best if best.tile else played
    tile, discs, unseen = placing.tile, placing.events[0].discs_placed, best.start.unseen
    assert tile
    if best.move is END_PHASE:
        words = f"the move played costs {tile.cost}, and costs in phase 1 count twice"
        yield Reason(tile.cost / TIME_PER_DISC, (words,))
        return
    prospects = Prospects(best.start.players[lines.mover])
    better = sum((prospects.discs(each), -each.cost) > (discs, -tile.cost) for each in unseen)
    does = f"places {counted(discs, 'disc')} for a cost of" if discs else "places no disc and costs"
    others = f"of the {counted(len(unseen), 'unseen tile')} would do better"
    # A refill offers up to three new tiles, so it pays if about one in three does better.
    if placing is played and 3 * better >= len(unseen) > 0:
        words = f"the move played {does} {tile.cost}, and {better} {others}"
        yield Reason(1.5 * better / len(unseen), (words,))
    elif placing is best and 3 * better < len(unseen):
        share = f"only {better}" if better else "none"
        words = f"it {does if discs else 'costs just'} {tile.cost}, and {share} {others}"
        yield Reason(1 - 2 * better / len(unseen), (words,))

"""`ReviewedMove.describe`: examples that can be counted by hand, and a recount of every claim."""

import collections
import dataclasses
import pickle
import random
import re

import pytest

import naive
import nova_luna as nl
from helpers import DATA, DECK, made_up_deck, played, wheel

NAMES = ["Ada", "Ben"]
COLORS = [color.name.lower() for color in nl.Color]


def reviewed(position, line, best_line, loss=0.3):
    played, best = (tuple(map(nl.parse_move, each.split())) for each in (line, best_line))
    player = position.current_player
    return nl.ReviewedMove(player, played[0], best[0], loss, 0.0, None, played, best, position)


def described(position, line, best_line, loss=0.3):
    return reviewed(position, line, best_line, loss).describe(NAMES[: position.num_players])


def table(*tiles, **setup):
    """Tile 14 has the task B, and 18 is blue. Ada is 2 behind on the time track."""
    assert (str(DECK[14]), str(DECK[18]), str(DECK[1])) == ("T5 RR B", "B1", "T1")
    return nl.Position([{(0, 0): 14}, {(0, 0): 63, (1, 0): 19}], wheel(*tiles), 0, **setup)


def test_only_the_main_difference_is_given():
    assert described(table(18, 5, 11), "11@1,0", "18@1,0") == (
        "Blue 1 (18@1,0) was better: it costs 1 instead of 4, so Ada moves again."
    )
    assert described(table(29, 12, 11), "12@1,0", "29@1,0") == (
        "Blue 5 (29@1,0) was better: it places 1 disc right away, and the move played places none."
    )


def test_a_tile_that_is_left_to_an_opponent():
    position = nl.Position([{(0, 0): 12}, {(0, 0): 63, (1, 0): 19}], wheel(20, 2, 11), 0)
    move = reviewed(position, "2@1,0 11@2,0 20@2,0", "20@1,0 11@2,0 2@2,0")
    assert move.describe(NAMES) == (
        "Blue 2 (20@1,0) was better: "
        "the move played leaves that tile to Ben, who places 1 disc with it."
    )
    assert [part for part in move.describe_parts() if not isinstance(part, str)] == [move.best, 1]


def test_a_missed_win():
    assert described(table(18, 5, 11, discs=1), "5@1,0 18@2,0", "18@1,0", loss=1) == (
        "Blue 1 (18@1,0) would have won by force: it ends the game at once."
    )


def test_a_win_two_moves_away():
    position = table(1, 18, 11, discs=1)
    move = reviewed(position, "11@1,0", "1@1,0 18@0,1")
    assert move.describe().endswith(": it leads to blue 1 (#18), which places the last disc.")


def test_a_blocked_task():
    display = {(0, 0): 14, (1, 0): 1, (-1, 0): 52, (0, 1): 53}
    position = nl.Position([display], wheel(54, 5), 0)
    assert described(position, "54@0,-1", "54@0,2", loss=3) == (
        "Yellow 2 (54@0,2) was a better placement: "
        "the move played blocks 2 tasks of turquoise 5 (#14) for good."
    )


def test_without_a_simple_reason_it_points_to_the_lines():
    assert described(table(2, 3, 11), "2@1,0", "3@1,0", loss=0.02) == (
        "Turquoise 2 (3@1,0) was slightly better, but there is no simple reason why. "
        "Compare the two lines."
    )


def test_a_move_that_loses_nothing_or_next_to_nothing():
    position = table(18, 5, 11)
    assert described(position, "18@1,0", "18@1,0", loss=0) == "Blue 1 (18@1,0) was the best move."
    assert described(position, "18@0,1", "18@1,0", loss=0.004) == (
        "Blue 1 (18@0,1) was about as good as the best move."
    )


def test_names_default_to_the_games_names():
    review = nl.Review.from_json((DATA / "stored" / "review-v1.json").read_text())
    texts = [each.describe() for each in pickle.loads(pickle.dumps(review.moves))]
    assert texts == [each.describe(NAMES) for each in review.moves]
    assert "Ada" in "".join(texts)
    assert "Player 0" in "".join(
        dataclasses.replace(m, names=None).describe() for m in review.moves
    )
    with pytest.raises(nl.SetupError, match="one for each player"):
        review.moves[0].describe(names=["Ada"])


class Line:
    """A line replayed with a different pile from the library's, and counted by flood fill."""

    def __init__(self, position, moves):
        self.mover, self.end = position.current_player, nl.Game.from_position(position, seed=99)
        self.tile = position.deck[moves[0].tile_id] if isinstance(moves[0], nl.Place) else None
        self.move, self.takers, self.discs = moves[0], {}, {}
        self.total, self.cost = collections.Counter(), 0
        for move in moves:
            player, draws = self.end.current_player, self.end.num_draws(move)
            before = self.end.players[player].discs_left
            self.end.play(move)
            if isinstance(move, nl.Place):
                tile = position.deck[move.tile_id]
                self.takers[tile], self.cost = player, self.cost + tile.cost
                self.discs[tile] = before - self.end.players[player].discs_left
                self.total[player] += self.discs[tile]
        self.picker = self.end.current_player if draws else None
        self.next = self.end.positions()[1]
        self.cells = dict(self.next.players[self.mover].display)
        self.now = self.discs.get(self.tile, 0)

    def tasks(self, tile):
        """What each task of a tile still needs after the first move, and whether it is blocked."""
        return [(row[3], row[5]) for row in naive.tasks(self.cells) if row[0] == tile]

    def most(self, tile):
        return most_discs(self.next.players[self.mover], tile)


def most_discs(player, tile):
    cells = dict(player.display)
    most = max(len(naive.completed(cells | {at: tile})) for at in naive.free_cells(cells))
    return min(most - len(naive.completed(cells)), player.discs_left)


def number(word):
    return 0 if word in ("none", None) else int(word)


def dots(words):
    found = {color: int(count) for count, color in re.findall(r"(\d) (\w+)", words)}
    return tuple(found.get(color, 0) for color in COLORS)


#: Each pattern of a reason, with T for a tile and P for a player, and the check of its claim.
CLAIMS = {}


def claim(pattern, about_the_display=False):
    def register(check):
        text = pattern.replace("N", r"(?:only )?(\d+|none)").replace("(s)", "s?")
        CLAIMS[text] = check, about_the_display

    return register


@claim("it ends the game at once", about_the_display=True)
def _(best, other):
    assert best.next.winner == best.mover != other.end.winner


@claim("it leads to T, which places the last disc", about_the_display=True)
def _(best, other, tile):
    assert best.end.winner == best.takers[tile] == best.mover != other.end.winner
    assert (tile, best.end.ending) == (list(best.takers)[-1], "last_disc")


@claim("the move played lets P win with T")
def _(best, other, player, tile):
    assert other.end.winner == other.takers[tile] == player != best.mover
    assert (tile, other.end.ending) == (list(other.takers)[-1], "last_disc")
    assert best.end.winner in (None, best.mover)


@claim("in the other line, the tiles run out and P wins")
def _(best, other, player):
    assert other.end.winner == player != best.mover
    assert other.end.ending in ("fewest_discs", "tie_break")
    assert best.end.winner in (None, best.mover)


@claim("it places N disc(s) right away, and the move played places N", about_the_display=True)
def _(best, other, more, fewer):
    assert other.tile
    assert best.now == number(more) > number(fewer) == other.now


@claim("it costs N instead of N(, and places just as many discs)?")
def _(best, other, less, more, as_many):
    assert best.tile.cost == number(less) < number(more) == other.tile.cost
    assert not as_many or best.now == other.now


@claim("it costs N instead of N, so P moves again")
def _(best, other, player, less, more):
    assert best.tile.cost == number(less) < number(more) == other.tile.cost
    assert best.next.current_player == player == best.mover != other.next.current_player
    assert not best.next.is_over


@claim("it sets up T, which later places N disc(s) instead of N", about_the_display=True)
def _(best, other, tile, more, fewer):
    assert best.takers[tile] == other.takers[tile] == best.mover
    assert best.discs[tile] == number(more) > number(fewer) == other.discs[tile]
    assert best.total[best.mover] >= other.total[best.mover]


@claim("it leads to T, which places N disc(s); in the other line, (?:P|nobody) takes that tile")
def _(best, other, tile, *rest):
    *taker, discs = rest
    assert best.takers[tile] == best.mover != other.takers.get(tile)
    assert [other.takers.get(tile)] == (taker or [None])
    assert best.discs[tile] == number(discs) > 0
    assert best.total[best.mover] >= other.total[best.mover]


@claim("the move played leaves (?:T|that tile) to P, who places N disc(s) with it")
def _(best, other, *rest):
    tile, player, discs = (best.tile, *rest)[-3:]
    assert other.takers[tile] == player not in (best.mover, best.takers.get(tile))
    assert other.discs[tile] == number(discs) > 0
    assert other.total[player] > best.total[player]


@claim("its line does without T, and costs N less in all")
def _(best, other, tile, saved):
    assert tile in other.takers.keys() - best.takers.keys()
    assert other.cost - best.cost == number(saved) > 0
    assert (best.end.num_players, best.total[0] >= other.total[0]) == (1, True)


@claim("P (gets|should get) the first pick of the new tiles, which goes to P in the other line")
def _(best, other, mover, opponent, verb):
    assert best.picker == best.mover == mover != opponent == other.picker
    assert (verb == "gets") == (best.move is nl.REFILL)


@claim("P should still get the first pick of the new tiles after taking it")
def _(best, other, mover):
    assert (best.picker, best.mover, other.move) == (mover, mover, nl.REFILL)


@claim("the move played costs N, and costs in phase 1 count twice")
def _(best, other, cost):
    assert (best.move, other.tile.cost) == (nl.END_PHASE, number(cost))


@claim(
    "(it|the move played) (?:places N disc(s) for a cost of|places no disc and costs|costs just) N,"
    " and N of the N unseen tile(s) would do better"
)
def _(best, other, which, discs, cost, better, unseen):
    placing, drawing = (best, other) if which == "it" else (other, best)
    start = best.end.positions()[0]
    assert (placing.now, placing.tile.cost, drawing.tile) == (number(discs), number(cost), None)
    player, worth = start.players[best.mover], (placing.now, -placing.tile.cost)
    count = sum((most_discs(player, tile), -tile.cost) > worth for tile in start.unseen)
    assert (count, len(start.unseen)) == (number(better), number(unseen))
    assert (3 * count < len(start.unseen)) == (placing is best)


@claim("the move played blocks N task(s) of (?:T|this tile) for good", about_the_display=True)
def _(best, other, *rest):
    tile, count = (best.tile, *rest)[-2:]
    pairs = zip(best.tasks(tile), other.tasks(tile), strict=True)
    assert sum(bad and not good for (_, good), (_, bad) in pairs) == number(count) > 0
    blocked = [sum(row[5] for row in naive.tasks(line.cells)) for line in (best, other)]
    assert blocked[0] < blocked[1]


@claim("a task of (?:T|this tile) then needs only (.*), instead of (.*)", about_the_display=True)
def _(best, other, *rest):
    tile, less, more = (best.tile, *rest)[-3:]
    pairs = zip(best.tasks(tile), other.tasks(tile), strict=True)
    assert ((dots(less), False), (dots(more), False)) in pairs
    assert sum(dots(less)) < sum(dots(more))


@claim("this tile then has N task(s) with only one dot missing, and the tile played has N")
def _(best, other, more, fewer):
    near = [
        sum(sum(missing) == 1 and not blocked for missing, blocked in line.tasks(line.tile))
        for line in (best, other)
    ]
    assert near[0] == number(more) > number(fewer) == near[1]


@claim("T can then place N disc(s) instead of N", about_the_display=True)
def _(best, other, tile, more, fewer):
    assert best.most(tile) == number(more) > number(fewer) == other.most(tile)
    assert best.takers[tile] == best.mover
    assert best.now + number(more) > other.now + number(fewer)


@claim(
    r"it leaves a cell where any (\w+) tile is sure to place N disc(s), instead of N",
    about_the_display=True,
)
def _(best, other, color, more, fewer):
    blank = nl.Tile(9999, COLORS.index(color), 1)
    assert best.most(blank) == number(more) > number(fewer) == other.most(blank)
    assert best.now + number(more) > other.now + number(fewer)


@claim(
    r"it makes a chain of N (\w+) tiles, instead of (?:N|starting a new one)",
    about_the_display=True,
)
def _(best, other, longer, color, shorter):
    lengths = [len(naive.chain(line.cells, (line.move.x, line.move.y))) for line in (best, other)]
    assert lengths[0] == number(longer) > (number(shorter) or 1) == lengths[1]
    assert COLORS[best.tile.color] == color


def check(move):
    """Recount what the description of a move claims. Return the pattern that it has, if any."""
    text = move.describe(["Ada", "Ben", "Cy", "Dee"][: move.position.num_players])
    assert len(text.split()) <= 45, text
    subject, verdict, *clause, _ = (*move.describe_parts(), "")
    if not verdict.endswith(": "):
        assert re.search(r"(the best move|Compare the two lines)\.$", text)
        return None
    best, other = Line(move.position, move.best_line), Line(move.position, move.line)
    assert subject == {nl.REFILL: "Refilling", nl.END_PHASE: "Ending phase 1"}.get(
        move.best, move.best
    )
    words = "".join(p if isinstance(p, str) else "P" if isinstance(p, int) else "T" for p in clause)
    [(pattern, found)] = [(p, m) for p in CLAIMS if (m := re.fullmatch(p + r"\.", words))]
    recount, is_about_the_display = CLAIMS[pattern]
    recount(best, other, *(part for part in clause if not isinstance(part, str)), *found.groups())
    assert is_about_the_display or best.tile != other.tile, text
    return pattern


def line_after(position, move, rng):
    game = nl.Game.from_position(position, seed=0)
    game.play(move)
    while not (game.is_over or game.last_event.drawn):
        game.play(rng.choice([nl.bots.Greedy()] * 4 + [nl.bots.Random()])(game, rng))
    return tuple(game.history)


def some_positions(seed):
    """A sample of a game's positions. The later seeds give tiny games, whose lines all end them."""
    setup = {"num_players": 1 + seed % 4}
    if seed >= 20:
        deck = made_up_deck(11, seed, colors=2, highest_id=99)
        setup = {"num_players": 2 + seed % 3, "deck": deck, "discs": 2 + seed % 4}
    positions = played(nl.Game(seed=seed, **setup), bot=nl.bots.Level(3), seed=seed).positions()[
        :-1
    ]
    may_end_phase = [each for each in positions if each.is_legal(nl.END_PHASE)]
    return positions[seed % 3 :: 3] + positions[-3:] + may_end_phase * 2


def test_every_reason_is_true_and_favors_the_better_move():
    """An app may compare any two lines, so these are arbitrary. They reach every kind of reason."""
    rng, seen = random.Random(0), set()
    for seed in range(44):
        for position in some_positions(seed):
            legal, greedy = position.legal_moves(), nl.bots.Greedy()(position, rng)
            pair = [rng.choice(legal), rng.choice([legal[-1], greedy, rng.choice(legal)])]
            line, best = (line_after(position, move, rng) for move in rng.sample(pair, 2))
            player = position.current_player
            move = nl.ReviewedMove(player, line[0], best[0], 0.3, 0, None, line, best, position)
            seen.add(check(move))
    assert seen - {None} == set(CLAIMS)


@pytest.mark.rust
def test_the_errors_of_real_reviews_get_short_and_true_reasons():
    errors = []
    for seed in range(8):
        game = played(nl.Game(1 + seed % 4, seed=seed), bot=nl.bots.Level(4), seed=seed)
        game.metadata["names"] = ["Ada", "Ben", "Cy", "Dee"][: game.num_players]
        review = nl.review(game, search=nl.bots.Search(iterations=30))
        errors += [move for move in review.moves if move.label]
    assert len(errors) > 50
    assert sum(check(move) is not None for move in errors) > 0.75 * len(errors)
    assert sum(len(move.describe().split()) <= 25 for move in errors) > 0.9 * len(errors)

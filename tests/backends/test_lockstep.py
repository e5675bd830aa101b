"""A state machine that does everything to both backends at once, and compares the results."""

import functools
import pickle
import random

import pytest
from hypothesis import Phase, settings
from hypothesis import strategies as st
from hypothesis.stateful import (
    RuleBasedStateMachine,
    initialize,
    invariant,
    rule,
    run_state_machine_as_test,
)

import nova_luna as nl
from helpers import seeds, setups, visible
from nova_luna._engine.pure.rules import display, track

pytestmark = pytest.mark.rust

BACKENDS = ("rust", "python")
numbers = st.integers(-4, 4) | st.sampled_from([64, -64, 256, 512, 1024, 2**16, 2**64, -(10**30)])
picks = st.integers(0, 10**6)


def everything(game):
    position, displays = game.position(), [player.display for player in game.players]
    assert {position._setup.backend, *(each._backend for each in displays)} == {game.backend}
    return {
        **visible(game),
        "position": (position, hash(position), visible(position), position.to_json()),
        "code": position.to_code(),
        "record": (game.seed, game.history, game.to_json()),
        "reports": (
            game.events(),
            game.last_event,
            [game.num_draws(m) for m in game.legal_moves()[-2:]],
        ),
        "words": (repr(game), str(game)),
        "displays": [(d.completed(), d.free_cells(), d.tasks()) for d in displays],
        "chains": [[(d.chain(*at), d.support(*at)) for at in d] for d in displays],
        # The Rust grid wraps around, and must not mistake these cells for the first legal one.
        "wrapped": [
            game.is_legal(nl.Place(move.tile_id, move.x + dx, move.y + dy))
            for move in game.legal_moves()[:1]
            for dx, dy in [(64, 0), (0, 64), (256, 0), (0, 256)]
        ],
        "key": (game.key(), position.key()),
        "gains": nl.encoding.action_gains(game).tolist(),
        "mask": nl.encoding.action_mask(game).tolist(),
        "seen": [nl.encoding.observe(game, seat).tolist() for seat in range(game.num_players)],
    }


class Lockstep(RuleBasedStateMachine):
    def __init__(self, players=3):
        super().__init__()
        self.players = players

    @initialize(data=st.data(), opening=st.sampled_from([0, 9, 30]))
    def start(self, data, opening):
        setup = data.draw(setups(st.just(self.players)))
        self.games = [nl.Game(**setup, backend=backend) for backend in BACKENDS]
        self.let_a_bot_play(nl.bots.Greedy(), opening, setup["seed"])

    def both(self, action):
        """Compare the results, or the errors. A call that fails must change nothing."""
        results = []
        for game in self.games:
            before = game.to_json()
            try:
                results.append(action(game))
            except (nl.NovaLunaError, TypeError) as error:
                results.append((type(error), str(error)))
                assert game.to_json() == before
        assert results[0] == results[1]

    def legal(self, pick):
        moves = self.games[0].legal_moves() or [nl.REFILL]
        return moves[pick % len(moves)]

    @rule(pick=picks)
    def play(self, pick):
        move = self.legal(pick)
        self.both(lambda game: game.preview(move))
        self.both(lambda game: (game.position().is_legal(move), game.position().preview(move)))
        self.both(lambda game: nl.encoding.encode(game, move))
        self.both(lambda game: game.play(move))

    @rule(
        bot=st.sampled_from([nl.bots.Random(), nl.bots.Greedy(), nl.bots.Level(1)]),
        moves=st.sampled_from([3, 7, 12, 25, 50]),
        seed=seeds,
    )
    def let_a_bot_play(self, bot, moves, seed):
        for number in range(moves):
            self.both(nl.Game.legal_moves)
            self.both(lambda game, n=number: game.play(bot(game, random.Random(seed + n))))

    @rule(pick=picks, tile=st.none() | numbers, x=numbers, y=numbers)
    def play_anywhere(self, pick, tile, x, y):
        move = nl.Place(getattr(self.legal(pick), "tile_id", 1) if tile is None else tile, x, y)
        self.both(lambda game: game.is_legal(move))
        self.both(lambda game: game.play(move))

    @rule(move=st.sampled_from([nl.REFILL, nl.END_PHASE, "refill", "end-phase", "pass", None, 3]))
    def play_another_move(self, move):
        self.both(lambda game: game.play(move))

    @rule(action=st.integers(-1, 800) | numbers)
    def decode(self, action):
        self.both(lambda game: nl.encoding.decode(game, action))

    @rule(times=st.integers(1, 12))
    def undo(self, times):
        for _ in range(times):
            self.both(nl.Game.undo)

    @rule(
        pick=picks,
        chosen=st.lists(picks, max_size=12, unique=True),
        others=st.lists(numbers, max_size=1),
    )
    def deal(self, pick, chosen, others):
        move, tiles = self.legal(pick), self.games[0].unseen or list(self.games[0].deck.values())
        ids = [tiles[index % len(tiles)].id for index in chosen] + others
        self.both(lambda game: game.play(move, deal=ids))

    @rule(player=st.integers(-1, 4), is_final=st.sampled_from([False, False, True]))
    def resign(self, player, is_final):
        originals, self.games = self.games, [game.copy() for game in self.games]
        self.both(lambda game: game.resign(player))
        self.both(everything)
        self.games = self.games if is_final else originals

    @rule()
    def continue_in_a_copy(self):
        originals, self.games = self.games, [game.copy() for game in self.games]
        for original in originals:
            for move in original.legal_moves()[:1]:
                original.play(move)

    @rule(seed=seeds)
    def determinize(self, seed):
        self.games = [game.determinize(seed) for game in self.games]

    @rule()
    def save_and_load_on_the_other_backend(self):
        before, texts = everything(self.games[0]), [game.to_json() for game in self.games]
        pairs = zip(reversed(texts), BACKENDS, strict=True)
        self.games = [nl.Game.from_json(text, backend=backend) for text, backend in pairs]
        assert everything(self.games[0]) == before
        self.both(pickle.dumps)

    @rule(seed=seeds, through_json=st.booleans())
    def continue_from_the_position(self, seed, through_json):
        before, positions = visible(self.games[0]), [game.position() for game in self.games]
        if through_json:
            positions = [nl.Position.from_json(position.to_json()) for position in positions]
        pairs = zip(reversed(positions), BACKENDS, strict=True)
        self.games = [nl.Game.from_position(p, seed=seed, backend=backend) for p, backend in pairs]
        assert visible(self.games[0]) == before

    @rule(pick=picks)
    def look_back_and_ahead(self, pick):
        self.both(nl.Game.positions)
        self.both(lambda game: game.to_svg(preview=self.legal(pick)))

    @rule(value=picks | st.text())
    def set_metadata(self, value):
        for game in self.games:
            game.metadata["value"] = [value]

    @rule(bot=st.sampled_from(["random", "greedy", "level-2"]), seed=seeds)
    def play_out_a_copy(self, bot, seed):
        def finished(game):
            game = game.copy()
            game.play_out(bot, seed=seed)
            return game.to_json()

        self.both(finished)

    @rule(version=st.sampled_from([1, 2]))
    def features(self, version):
        self.both(lambda game: [array.tolist() for array in nl.encoding.features(game, version)])

    @rule(pick=picks)
    def as_a_row_of_a_batch(self, pick):
        def draws(game):
            batch = nl.Batch.from_games([game], seed=0)
            actions = [*batch.features().action[-2:], pick % batch.num_actions]
            action = actions[pick % len(actions)]
            return batch.pile_size.tolist(), batch.num_draws([action]).tolist()

        self.both(draws)

    @rule()
    def perft(self):
        self.both(lambda game: nl.perft(game, 2))

    @invariant()
    def agree(self):
        assert tuple(game.backend for game in self.games) == BACKENDS
        self.both(everything)


@pytest.mark.parametrize("players", [1, 2, 3, 4])
def test_the_backends_agree(players):
    machine = functools.partial(Lockstep, players)
    run_state_machine_as_test(machine, settings=settings(stateful_step_count=25))


def first_to_arrive_moves_first(self, cost):
    times = self.times.copy()
    times[self.order[0]] += cost
    return track.Track([*self.order[1:], self.order[0]], times)


@pytest.mark.parametrize(
    "fault",
    [
        (track.Track, "advance", first_to_arrive_moves_first),
        (display.Display, "chain", lambda self, index: 1 << index),
    ],
)
def test_a_planted_fault_is_caught(monkeypatch, fault):
    monkeypatch.setattr(*fault)
    hasty = settings(phases=[Phase.generate], report_multiple_bugs=False)
    with pytest.raises(AssertionError):
        run_state_machine_as_test(Lockstep, settings=hasty)

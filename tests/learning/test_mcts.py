"""The tree search over a user's evaluator."""

import pickle

import numpy as np
import pytest
from hypothesis import given, settings

import nova_luna as nl
from helpers import games, interrupted, played, python, releases_the_gil, seeds, wheel
from nova_luna import encoding
from nova_luna.bots import _mcts

pytestmark = pytest.mark.rust

PLAYERS = [1, 2, 3, 4]


def players_of(features):
    return round(2 * features.states[0, encoding.STATE_FEATURES.index("rivals")]) + 1


def flat(features):
    players = players_of(features)
    return np.zeros(len(features.moves)), np.full((len(features.states), players), 1 / players)


def by_hand(features):
    """Favors discs, near-complete tasks and cheap tiles. No row affects another's rounding."""
    players = players_of(features)
    names = encoding.state_features(players, version=2)

    def each(name):
        return features.states[:, [names.index(f"player_{p}_{name}") for p in range(players)]]

    def move(name):
        return features.moves[:, encoding.MOVE_FEATURES.index(name)]

    logits = 3 * move("completes") + 2 * (move("older_dots") + move("own_dots") - move("cost"))
    to_do = 16 * each("discs_left") - 2.4 * each("open_1") - 1.6 * each("open_2")
    if players == 1:
        # A disc costs about 3.5 points, and those of phase 1 count twice.
        points, phase_2 = (features.states[:, [names.index(n)]] for n in ("points", "second_phase"))
        return logits, -112 * points - 3.5 * (to_do + (1 - phase_2) * np.maximum(to_do - 13, 0))
    strength = 1 / (to_do + 2.3 * each("time") + 8) ** 4
    return logits, strength / strength.sum(axis=1, keepdims=True)


def in_play(size, players=2, **setup):
    """A batch with rows at every stage of the game, some of them finished."""
    batch = nl.Batch(size, num_players=players, seed=1, **setup)
    for step in range(80):
        batch.step(batch.bot_actions("greedy"), where=np.arange(size) * 81 // (size - 1) > step)
    return batch


def lists(result):
    return [array.tolist() for array in result]


def result_of(game):
    """The values of a finished game, by seat."""
    return np.eye(game.num_players)[game.winner] if game.score is None else np.array([-game.score])


def solve(game, values, by_features):
    """The exact values by seat of a game without refills, which it also files under its features.

    A player who has several best moves may pick any, so the values are each seat's worst case.
    """
    if game.is_over:
        return result_of(game)
    if game.key() not in values:
        mover, after = game.current_player, after_each_move(game, values, by_features)
        values[game.key()] = after[after[:, mover] == after[:, mover].max()].min(axis=0)
        features = encoding.features(game, version=2).states.tobytes()
        by_features.setdefault(features, []).append(np.roll(values[game.key()], -mover))
    return values[game.key()]


def after_each_move(game, values, by_features):
    found, moves = [], game.legal_moves()
    if len(game.offer) == 1:  # The last tile does best where it completes the most tasks.
        moves = [max(moves, key=lambda move: len(game.preview(move)))]
    for move in moves:
        game.play(move)
        found.append(solve(game, values, by_features))
        game.undo()
    return np.array(found)


@pytest.mark.parametrize("players", PLAYERS)
def test_exact_values_lead_to_the_best_move(players):
    rng, tested = np.random.default_rng(players), 0
    while tested < 5:
        tasks = [[["T", "B", "TT", "TB", "BB"][i] for i in rng.choice(5, 2)] for _ in range(8)]
        tiles = [nl.Tile(i + 1, i % 2, rng.integers(1, 5), tasks[i]) for i in range(players + 4)]
        game = played(nl.Game(players, deck=nl.Deck(tiles), seed=0), max(players, 2))
        by_features = {}
        exact = after_each_move(game, {}, by_features)[:, game.current_player]
        is_hard = np.mean(exact == exact.max()) <= 0.5
        # Features leave some things out, so they cannot carry the exact values of every game.
        if not is_hard or any(np.ptp(each, axis=0).any() for each in by_features.values()):
            continue

        def evaluate(features, known=by_features, unknown=(0,) * players):
            values = [known.get(row.tobytes(), [unknown])[0] for row in features.states]
            return np.zeros(len(features.moves)), values

        move = nl.bots.MCTS(evaluate, simulations=256)(game)
        assert exact[game.legal_moves().index(move)] == exact.max()
        tested += 1


def last_moves(players, back):
    """Games that the greedy bot has played to the end, with so many moves taken back."""
    for seed in range(25):
        game = played(nl.Game(players, seed=seed, discs=5), bot=nl.bots.Greedy())
        for _ in range(back):
            game.undo()
        yield game


def after(game, move):
    game = game.copy()
    game.play(move)
    return game


def can_win(game):
    return any(after(game, move).winner == game.current_player for move in game.legal_moves())


@pytest.mark.parametrize("simulations", [1, 64])
@pytest.mark.parametrize("players", PLAYERS[1:])
def test_a_flat_evaluator_finds_a_win_in_one(players, simulations):
    batch = nl.Batch.from_games(last_moves(players, 1))
    movers = batch.current_player
    result = nl.bots.MCTS(flat, simulations=simulations).run(batch, range(25), explore=True)
    batch.step(result.action)
    assert batch.winner.tolist() == movers.tolist()
    assert result.value.tolist() == [[1] + [0] * (players - 1)] * 25


@pytest.mark.parametrize("simulations", [1, 16])
def test_the_seed_breaks_ties(simulations):
    game, mcts = played(nl.Game(seed=0), 4), nl.bots.MCTS(flat, simulations=simulations)
    actions = mcts.run(nl.Batch.from_games([game] * 600), range(600)).action
    counts = np.bincount(actions, minlength=410)[encoding.action_mask(game)]
    assert counts.min() > counts.mean() / 2


def test_a_flat_evaluator_is_no_worse_than_random_play():
    result = nl.match([nl.bots.MCTS(flat, simulations=16), "random"], 200, seed=0)
    assert result.win_rates()[0] > 0.45


def test_a_flat_evaluator_avoids_a_loss_in_one():
    def loses(game, move):
        later = after(game, move)
        return later.current_player != game.current_player and can_win(later)

    tested = 0
    for game in last_moves(2, 2):
        if len(game.unseen) and sum(tile is not None for tile in game.wheel) > 2:
            losing = [move for move in game.legal_moves() if loses(game, move)]
            if 0 < len(losing) < len(game.legal_moves()):
                assert nl.bots.MCTS(flat)(game) not in losing
                tested += 1
    assert tested >= 5


def test_the_last_tile_of_a_solo_game_goes_where_it_scores_best():
    deck = nl.Deck([nl.Tile(1, 0, 1, ["B"]), nl.Tile(2, 2, 1, []), nl.Tile(3, 1, 1, [])])
    position = nl.Position([{(0, 0): deck[1], (0, -1): deck[2]}], wheel(deck[3]), 0, deck=deck)
    game = nl.Game.from_position(position)
    result = nl.bots.MCTS(flat, simulations=1).run(nl.Batch.from_games([game]), [0])
    best = min(after(game, move).score for move in game.legal_moves())
    assert after(game, encoding.decode(game, result.action[0])).score == best == -result.value[0, 0]


def test_a_refill_is_worth_the_mean_of_its_draws():
    """The rival wins if the red tile is among the first 3 of the 12 that can be drawn."""
    tiles = [
        nl.Tile(1, 0, 1, []),
        nl.Tile(2, 0, 1, ["R"]),
        nl.Tile(3, 0, 5, []),
        nl.Tile(4, 2, 1, []),
    ]
    deck = nl.Deck(tiles + [nl.Tile(id, 0, 1, []) for id in range(5, 16)])
    displays = [{(0, 0): deck[1]}, {(0, 0): deck[2]}]
    position = nl.Position(displays, wheel(deck[3]), 0, turn_order=[0, 1], discs=1, deck=deck)

    def mover_loses(features):
        first = np.flatnonzero(np.diff(features.row, prepend=-1))
        logits = np.where(np.isin(np.arange(len(features.row)), first), 50, 0)
        return logits, np.tile([0, 1], (len(first), 1))

    batch = nl.Batch.from_games([nl.Game.from_position(position, seed=0)] * 400)
    values = nl.bots.MCTS(mover_loses, simulations=1).run(batch, range(400)).value
    assert values[:, 1].mean() == pytest.approx(3 / 12, abs=0.06)


@pytest.mark.parametrize("players", PLAYERS)
def test_more_simulations_play_better(players):
    def strength(simulations):
        bots = [nl.bots.MCTS(by_hand, simulations=simulations)] + ["level-5"] * (players - 1)
        results = nl.simulate(150, num_players=players, bots=bots, seed=0, workers=1)
        return -results.score.mean() / 100 if players == 1 else np.mean(results.winner == 0)

    few, some, many = map(strength, [1, 6, 64])
    assert few + 0.03 < some < many - 0.03


@settings(max_examples=30)
@given(games(), seeds)
def test_any_game_gets_a_legal_move_whatever_its_pile(game, seed):
    def evaluate(features):
        assert np.diff(features.starts).all()
        return by_hand(features)

    mcts, batch = nl.bots.MCTS(evaluate, simulations=40), nl.Batch.from_games([game])
    action, policy, value = result = mcts.run(batch, [seed], explore=True)
    assert [array.dtype for array in result] == [np.int64, np.float32, np.float32]
    assert batch.game(0).to_json() == game.to_json()
    assert lists(mcts.run(batch.determinize([7]), [seed], explore=True)) == lists(result)
    assert (policy.shape, value.shape) == ((len(game.legal_moves()),), (1, game.num_players))
    if game.is_over:
        assert action.tolist() == [-1]
        assert value[0].tolist() == np.roll(result_of(game), -game.current_player).tolist()
    else:
        assert batch.action_mask()[0, action[0]]
        assert policy.sum() == pytest.approx(1, abs=1e-4)


@pytest.mark.parametrize("players", PLAYERS)
def test_the_evaluator_gets_features_that_it_may_keep(players):
    seen, batch = [], in_play(12, players)

    def evaluate(features):
        seen.append((features, lists(features)))
        return by_hand(features)

    nl.bots.MCTS(evaluate, simulations=8).run(batch, range(12))
    assert len(seen) == 9
    assert all(lists(features) == before for features, before in seen)
    roots, all_roots = seen[0][0], batch.features(version=2)
    rows = [all_roots.states.tolist().index(state) for state in roots.states.tolist()]
    assert len(rows) > 1
    assert lists(roots) == lists(batch.take(rows).features(version=2))


def test_a_leaf_has_the_features_of_the_game_after_its_moves():
    game, seen = played(nl.Game(3, seed=0), 4), []

    def evaluate(features):
        seen.append(lists(features))
        return by_hand(features)

    nl.bots.MCTS(evaluate, simulations=12)(game)
    near = [game, *(after(game, move) for move in game.legal_moves())]
    near += [after(each, move) for each in near[1:] for move in each.legal_moves()]
    known = [lists(encoding.features(each, version=2)) for each in near]
    assert len(seen) == 13
    assert sum(leaf in known for leaf in seen) >= 10


@pytest.mark.parametrize("explore", [False, True])
def test_a_row_depends_on_nothing_but_itself_and_its_seed(monkeypatch, explore):
    mcts, batch = nl.bots.MCTS(by_hand, simulations=24), in_play(200, 3)
    whole = mcts.run(batch, range(200), explore=explore)
    starts = batch.features().starts
    for row in range(0, 200, 23):
        game = nl.Game.from_json(batch.game(row).to_json(), backend="python")
        alone = mcts.run(nl.Batch.from_games([game]), [row], explore=explore)
        policy = whole.policy[starts[row] : starts[row + 1]]
        assert lists(alone) == lists([whole.action[[row]], policy, whole.value[[row]]])
    monkeypatch.setattr(_mcts, "MAX_LEAVES", 77)
    in_parts = mcts.run(in_play(200, 3, workers=1), range(200), explore=explore)
    assert lists(in_parts) == lists(whole)


def test_exploring_samples_from_the_policy():
    chances = np.array([0.6, 0.1, 0.3])

    def evaluate(features):
        logits = np.log(chances)[features.action // 136]
        return logits, np.full((len(features.states), 2), 0.5)

    mcts, batch = nl.bots.MCTS(evaluate, simulations=4), nl.Batch(2000, seed=0)
    sampled = mcts.run(batch, range(2000), explore=True)
    assert np.bincount(sampled.action // 136) / 2000 == pytest.approx(chances, abs=0.04)
    assert sampled.policy.reshape(-1, 3) == pytest.approx(np.tile(chances, (2000, 1)), abs=1e-4)
    assert not mcts.run(batch, range(2000)).action.any()


def test_the_policy_favors_the_move_that_is_played():
    batch = in_play(60)
    result, features = nl.bots.MCTS(by_hand).run(batch, range(60)), batch.features()
    table = np.zeros((60, batch.num_actions))
    table[features.row, features.action] = result.policy
    is_best = table[range(60), result.action] == table.max(axis=1)
    assert is_best[~batch.is_over].mean() > 0.75


def test_as_a_bot_it_plays_the_same_games_together_and_one_by_one(backend):
    sizes = []

    def evaluate(features):
        sizes.append(len(features.states))
        return by_hand(features)

    mcts, setup = nl.bots.MCTS(evaluate, simulations=3), {"seed": 0, "discs": 4, "workers": 1}
    together = nl.simulate(4, bots=[mcts, "greedy"], **setup)
    assert max(sizes) > 1
    one_by_one = nl.simulate(4, bots=[lambda game, rng: mcts(game, rng), "greedy"], **setup)
    assert together.time.tolist() == one_by_one.time.tolist()
    assert nl.match([mcts, "random"], 1, **setup).names[0] == "mcts(evaluate, simulations=3)"


def test_it_pickles_and_so_does_its_result():
    mcts = nl.bots.MCTS(flat, simulations=2)
    result = mcts.run(nl.Batch(2), [0, 1])
    data = pickle.dumps([mcts, result])
    assert b"_mcts" not in data.replace(b"test_mcts", b"")
    same, copy = pickle.loads(data)
    assert (same, type(copy), lists(copy)) == (mcts, nl.bots.MCTSResult, lists(result))


@pytest.mark.parametrize(
    "convert",
    [
        lambda logits, values: [logits.tolist(), values.tolist()],
        lambda logits, values: (np.repeat(logits, 2)[::2], np.asfortranarray(values)),
        lambda logits, values: (logits.astype(">f8"), values.astype(np.float64)),
    ],
)
def test_the_evaluator_may_return_any_arrays(convert):
    batch, converting = (
        in_play(9),
        nl.bots.MCTS(lambda each: convert(*by_hand(each)), simulations=5),
    )
    expected = nl.bots.MCTS(by_hand, simulations=5).run(batch, range(9))
    assert lists(converting.run(batch, range(9))) == lists(expected)


@pytest.mark.parametrize("players", [1, 2])
def test_huge_numbers_give_legal_moves_and_finite_results(players):
    rng, batch = np.random.default_rng(0), in_play(20, players)

    def evaluate(features):
        values = rng.choice(
            [0, 1] if players > 1 else [-3e38, 3e38], (len(features.states), players)
        )
        return rng.choice([-3e38, 0, 3e38], len(features.moves)), values

    result = nl.bots.MCTS(evaluate).run(batch, range(20), explore=True)
    batch.step(result.action)
    assert np.isfinite(result.policy).all()
    assert np.isfinite(result.value).all()


@pytest.mark.parametrize(
    ("spoil", "error", "words"),
    [
        (lambda logits, values: logits, TypeError, r"a pair \(logits, values\), not ndarray"),
        (
            lambda logits, values: (values, logits),
            nl.SetupError,
            r"logits .* \(6,\).* not \(2, 2\)",
        ),
        (lambda logits, values: (logits[:, None], values), nl.SetupError, r"not \(6, 1\)"),
        (lambda logits, values: (logits, values[:, 0]), nl.SetupError, r"values .* shape \(2, 2\)"),
        (lambda logits, values: (logits + np.nan, values), nl.SetupError, "logits .* is NaN"),
        (lambda logits, values: (logits - np.inf, values), nl.SetupError, "logits .* infinite"),
        (lambda logits, values: (logits, values * np.inf), nl.SetupError, "values .* infinite"),
        (
            lambda logits, values: (logits, values - 1),
            nl.SetupError,
            "from 0 to 1, but one is -0.5",
        ),
        (lambda logits, values: (logits, "high"), TypeError, "values .* an array of numbers"),
        (lambda logits, values: {}["mine"], KeyError, "mine"),
    ],
)
def test_a_wrong_answer_names_its_cause(spoil, error, words):
    with pytest.raises(error, match=words):
        nl.bots.MCTS(lambda features: spoil(*flat(features))).run(nl.Batch(2), [0, 1])


@pytest.mark.parametrize(
    ("call", "error", "words"),
    [
        (lambda: nl.bots.MCTS("net"), TypeError, "evaluate must be a callable"),
        (lambda: nl.bots.MCTS(flat, simulations=0), nl.SetupError, "simulations must be from 1"),
        (lambda: nl.bots.MCTS(flat, simulations=10**9), nl.SetupError, "simulations must be"),
        (lambda: nl.bots.MCTS(flat).run(nl.Game(), [0]), TypeError, "batch must be a Batch"),
        (lambda: nl.bots.MCTS(flat).run(nl.Batch(2), [0]), nl.SetupError, r"seeds .* \(2,\)"),
        (lambda: nl.bots.MCTS(flat).run(nl.Batch(1), [-1]), nl.SetupError, "a seed must be"),
        (lambda: nl.bots.MCTS(flat).run(nl.Batch(1), [0], explore=1), TypeError, "explore"),
        (lambda: nl.bots.MCTS(flat)(played(nl.Game())), nl.IllegalMoveError, "the game is over"),
        (
            lambda: nl.bots.MCTS(flat, simulations=10**6).run(nl.Batch(11), range(11)),
            nl.SetupError,
            "over the limit of 10,000,000",
        ),
    ],
)
def test_a_bad_call(call, error, words):
    with pytest.raises(error, match=words):
        call()


def test_a_bot_splits_a_batch_that_is_over_the_limit(monkeypatch):
    sizes = []

    def evaluate(features):
        sizes.append(len(features.states))
        return by_hand(features)

    batch = in_play(9)
    expected = batch.bot_actions(nl.bots.MCTS(by_hand, simulations=4)).tolist()
    monkeypatch.setattr(_mcts, "BOT_TOTAL_SIMULATIONS", 8)
    assert batch.bot_actions(nl.bots.MCTS(evaluate, simulations=4)).tolist() == expected
    assert max(sizes) == 2


@pytest.mark.parametrize(
    "call", ["mcts.run(nl.Batch(100), range(100))", "nl.simulate(200, bots=mcts, workers=2)"]
)
def test_ctrl_c_stops_it(call):
    slow = "lambda f: time.sleep(0.01) or (f.moves[:, 0], f.states[:, :2] * 0)"
    statement = f"import time; mcts = nl.bots.MCTS({slow}, simulations=10**5); {call}"
    assert interrupted(statement) == "KeyboardInterrupt"


def test_the_trees_release_the_gil():
    engine = nl.Batch(500, workers=1)._engine
    trees = nl._engine.backends.rust().Mcts(engine, [0] * 500, 1, False)
    leaves, moves = trees.descend()
    features = nl.Features._empty(leaves, len(encoding.state_features(2, version=2)), moves)
    assert releases_the_gil(lambda: trees.features(*features), 20_000)


def test_without_the_extension_it_says_what_is_missing():
    code = "import sys; sys.modules['nova_luna._native'] = None\nimport nova_luna as nl\n"
    done = python(code + "nl.bots.MCTS(print)", NOVA_LUNA_BACKEND="python")
    assert "BackendError: this needs the Rust extension" in done.stderr.splitlines()[-1]


def test_the_other_bots_load_without_numpy():
    done = python(
        "import sys, nova_luna.bots as b; print('numpy' in sys.modules, 'MCTS' in dir(b))"
    )
    assert done.stdout.split() == ["False", "True"]

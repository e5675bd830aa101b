"""A call that Ctrl-C interrupts either takes full effect or has none."""

import contextlib
import itertools
import linecache
import pickle
import sys

import pytest

import nova_luna as nl
from helpers import played


def interrupt(call, thing, after):
    """Raises `KeyboardInterrupt` after this many lines. Returns whether the call got that far."""
    lines = itertools.count()

    def trace(frame, event, argument):
        # Python runs no signal handler between a `with` block's last line and its lock's release.
        if event == "line" and next(lines) >= after and not is_with(frame):
            raise KeyboardInterrupt
        return trace

    with contextlib.suppress(KeyboardInterrupt):
        sys.settrace(trace)
        try:
            call(thing)
        finally:
            sys.settrace(None)
        return False
    return True


def is_with(frame):
    return linecache.getline(frame.f_code.co_filename, frame.f_lineno).lstrip().startswith("with ")


def assert_whole(thing, call, state):
    done = thing.copy()
    call(done)
    allowed, seen = {state(thing), state(done)}, set()
    # Try each of the early lines, and then take larger and larger steps.
    for after in (n + n**3 // 2000 for n in itertools.count()):
        copy = thing.copy()
        was_interrupted = interrupt(call, copy, after)
        seen.add(state(copy))
        if not was_interrupted:
            break
    assert (seen, len(seen)) == (allowed, 2)


@pytest.mark.parametrize(
    "call",
    [
        lambda game: game.play(game.legal_moves()[0]),
        lambda game: game.play("refill", deal=game.unseen[:9]),
        nl.Game.undo,
        lambda game: game.resign(0),
        lambda game: game.play_out("random", seed=0),
    ],
)
def test_a_game(backend, call):
    game = nl.Game(seed=7, deck=nl.Deck(list(nl.STANDARD_DECK.values())[::3]))
    for _ in range(9):
        game.play(game.legal_moves()[0])
    assert_whole(game, call, lambda game: (game.to_json(), game.key(), str(game)))


@pytest.mark.parametrize(
    "call",
    [
        lambda batch: batch.step([0, 0]),
        nl.Batch.reset,
        lambda batch: batch.put([1, 0], nl.Batch(2, seed=1)),
    ],
)
def test_a_batch(backend, call):
    game = nl.Game.from_position(played(nl.Game(seed=1), 4).position(), seed=2)
    assert_whole(nl.Batch.from_games([game, game], seed=0), call, pickle.dumps)

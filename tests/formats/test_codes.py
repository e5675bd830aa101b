"""A position's code: short, the same for equal positions, and never misread."""

import base64
import contextlib
import random
import re
import string
import zlib

import pytest
from hypothesis import given

import nova_luna as nl
from helpers import DECK, games, made_up_deck, played, wheel

pytestmark = pytest.mark.usefixtures("backend")
ALPHABET = string.ascii_letters + string.digits + "-_"


def sample():
    return played(nl.Game(3, seed=1), 30).position()


@given(games())
def test_a_code_comes_back_and_does_not_depend_on_the_order_of_placing(game):
    position = game.position()
    code = position.to_code()
    assert re.fullmatch(r"[A-Za-z0-9_-]{9,300}", code)
    assert nl.Position.from_code(f" {code}\n", deck=game.deck) == position
    assert nl.Position.from_json(position.to_json()).to_code() == code


def test_the_longest_codes():
    def lines(deck, players):
        tiles = list(deck.values())
        displays = [{(x, 0): t for x, t in enumerate(tiles[n::players])} for n in range(players)]
        order = sorted(range(players), key=lambda n: sum(t.cost for t in displays[n].values()))
        rest = {"note": 9} if players == 1 else {"discs": 99}
        return nl.Position(displays, wheel(), 0, turn_order=order, deck=deck, **rest)

    for players in 1, 4:
        assert len(lines(DECK, players).to_code()) <= 160
        position = lines(made_up_deck(128, most_tasks=0), players)
        assert nl.Position.from_code(position.to_code(), deck=position.deck) == position


def test_every_cut_and_every_typo_is_refused():
    code = sample().to_code()
    wrong = {code[:end] for end in range(len(code))} | {code + letter for letter in ALPHABET}
    for at in range(len(code)):
        wrong |= {code[:at] + letter + code[at + 1 :] for letter in [*ALPHABET, ""]}
        wrong.add(code[:at] + code[at : at + 2][::-1] + code[at + 2 :])
    for text in wrong - {code}:
        with pytest.raises(nl.FormatError):
            nl.Position.from_code(text)


def test_forged_codes_with_a_right_check_give_a_position_or_a_format_error():
    rng, read = random.Random(0), 0
    codes = [played(nl.Game(n, seed=n), 9 * n).position().to_code() for n in (1, 2, 3, 4)]
    for _ in range(1500):
        data = bytearray(base64.urlsafe_b64decode(rng.choice(codes)[1:] + "==")[:-4])
        at = rng.randrange(4, len(data))
        data[at] ^= 1 << rng.randrange(8)
        if rng.random() < 0.3:
            data[at:] = rng.choice([rng.randbytes(rng.randrange(99)), b"\xff" * 99])
        code = "1" + base64.urlsafe_b64encode(data + zlib.crc32(data).to_bytes(4)).decode().strip(
            "="
        )
        with contextlib.suppress(nl.FormatError):
            assert nl.Position.from_code(code).to_code() == code
            read += 1
    assert 50 < read < 1000


@pytest.mark.parametrize(
    ("change", "words"),
    [
        (lambda code: code[:-3], "incomplete or mistyped"),
        (lambda code: "2" + code[1:], "incomplete or mistyped"),
        (lambda code: "3" + code[1:], "version 3, which is newer"),
        (lambda code: code + "=", "invalid position code"),
        (lambda code: "\u0661" + code[1:], "invalid position code"),
        (lambda code: code * 10**5, "at most 300 characters"),
    ],
)
def test_a_bad_code_says_what_is_wrong(change, words):
    with pytest.raises(nl.FormatError, match=words):
        nl.Position.from_code(change(sample().to_code()))


def test_another_deck_and_wrong_types():
    repriced = nl.Deck([*list(DECK.values())[1:], nl.Tile(1, 0, 2)])
    with pytest.raises(nl.FormatError, match="different deck"):
        nl.Position.from_code(sample().to_code(), deck=repriced)
    with pytest.raises(TypeError, match="code must be a str"):
        nl.Position.from_code(b"1")

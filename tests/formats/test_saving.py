"""Valid saved games and positions load unchanged, and invalid ones raise FormatError."""

import errno
import json
import os
import pickle
import sys

import jsonschema
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import nova_luna as nl
from helpers import ROOT, games, made_up_deck, played, python, seeds, visible

pytestmark = pytest.mark.usefixtures("backend")
posix = pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX files and signals")


def validator(name):
    schema = json.loads((ROOT / "docs" / "schemas" / f"{name}.schema.json").read_text())
    jsonschema.Draft202012Validator.check_schema(schema)
    return jsonschema.Draft202012Validator(schema)


GAME_SCHEMA, POSITION_SCHEMA = validator("game"), validator("position")
START = played(nl.Game(seed=1, deck=made_up_deck(14, highest_id=14)), 3).position()
GAME = played(nl.Game.from_position(START, seed=2), 4)
SAMPLES = [
    (nl.Game, GAME.to_json()),
    (nl.Game, played(nl.Game(1, seed=2**64 - 1), 12).to_json()),
    (nl.Position, GAME.position().to_json()),
]


@settings(max_examples=30)
@given(games(), seeds, st.booleans())
def test_a_loaded_game_continues_like_the_original(game, seed, from_position):
    if from_position:
        game = played(nl.Game.from_position(game.position(), seed=seed), 3)
    GAME_SCHEMA.validate(json.loads(game.to_json()))
    POSITION_SCHEMA.validate(json.loads(game.position().to_json()))
    copies = [nl.Game.from_json(game.to_json()), pickle.loads(pickle.dumps(game))]
    for loaded in copies:
        assert (visible(loaded), loaded.seed, loaded.history) == (
            visible(game),
            game.seed,
            game.history,
        )
    assert len({played(each, seed=seed).to_json() for each in (game, *copies)}) == 1


def test_the_schemas_refuse_wrong_documents():
    assert not GAME_SCHEMA.is_valid(json.loads(GAME.to_json()) | {"seed": 2})
    assert not POSITION_SCHEMA.is_valid(json.loads(GAME.position().to_json()) | {"moon": 12})


def places(value):
    """Each container inside a JSON value, with each of its keys."""
    keys = (
        list(value)
        if isinstance(value, dict)
        else range(len(value))
        if isinstance(value, list)
        else ()
    )
    for key in keys:
        yield value, key
        yield from places(value[key])


scalars = st.none() | st.booleans() | st.integers(-2, 14) | st.integers() | st.floats() | st.text()
junk = st.recursive(
    scalars, lambda inner: st.lists(inner) | st.dictionaries(st.text(), inner), max_leaves=4
)


def loads_or_refuses(kind, text):
    try:
        loaded = kind.from_json(text)
    except nl.FormatError:
        return
    assert kind.from_json(loaded.to_json()).to_json() == loaded.to_json()


@settings(max_examples=400)
@given(st.sampled_from(SAMPLES), st.data())
def test_a_mangled_field_raises_only_format_error(sample, data):
    fields = json.loads(sample[1])
    everywhere = list(places(fields))
    container, key = everywhere[data.draw(st.integers(0, len(everywhere) - 1))]
    if data.draw(st.booleans()):
        container[key] = data.draw(junk)
    else:
        del container[key]
    loads_or_refuses(sample[0], json.dumps(fields))


@pytest.mark.parametrize("value", [None, True, -1, 0, 5, 2**64, 1.5, "", "\ud800", [], [[]], {}])
@pytest.mark.parametrize("sample", SAMPLES)
def test_every_field_with_every_kind_of_value(sample, value):
    fields = json.loads(sample[1])
    for container, key in list(places(fields)):
        if not isinstance(key, int) or key < 2:
            original, container[key] = container[key], value
            loads_or_refuses(sample[0], json.dumps(fields))
            container[key] = original


@settings(max_examples=300)
@given(st.sampled_from(SAMPLES), st.integers(0, 700), st.integers(0, 9), st.binary(max_size=4))
def test_mangled_bytes_raise_only_format_error(sample, start, length, noise):
    data = sample[1].encode()
    loads_or_refuses(sample[0], data[:start] + noise + data[start + length :])


def changed(text, **fields):
    return json.dumps(json.loads(text) | fields)


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("", "line 1, column 1: invalid JSON"),
        (changed(GAME.to_json(), version=99), "version 99 is newer than this release"),
        (GAME.position().to_json(), "format must be 'nova-luna-game', not 'nova-luna-position'"),
        (changed(GAME.to_json(), moves=["refill"]), r"moves\[0\]: you can only refill"),
        (changed(GAME.to_json(), pile=[1]), "pile must list all 3 tiles, not 1"),
        (changed(SAMPLES[1][1], pile=[1] * 68), "pile: tile 1 appears more than once"),
        (changed(GAME.to_json(), deck="Standard"), "'standard' or a list of tiles, not 'Standard'"),
        (changed(GAME.to_json(), seed=7), "seed must be a string, not an integer"),
        (changed(GAME.to_json(), num_players=3), "start must have 3 displays"),
        ('{"version": 1, "version": 2}', "'version' appears twice"),
        (" " * 1_000_001, "1 MB"),
        ("\u00e9" * 600_000, "1 MB"),
        ("[" * 900_000, "nested too deeply|not JSON"),
        ('"' + '\\"' * 400_000, "invalid JSON"),
        ("9" * 900_000, "too long"),
    ],
    ids=lambda value: value[:20],
)
def test_a_bad_record_says_what_is_wrong(text, words):
    with pytest.raises(nl.FormatError, match=words):
        nl.Game.from_json(text)


def test_a_position_that_contradicts_itself():
    with pytest.raises(nl.FormatError, match="discs_left does not match the tiles"):
        nl.Position.from_json(changed(GAME.position().to_json(), discs_left=[1, 1]))


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"])
def test_a_file_that_an_editor_saved_again(tmp_path, encoding):
    text = json.dumps(json.loads(GAME.to_json()), indent=2, sort_keys=True).replace("\n", "\r\n")
    (tmp_path / "game").write_bytes(text.encode(encoding))
    assert nl.Game.load(tmp_path / "game").to_json() == GAME.to_json()


def test_a_file_that_is_too_large_or_no_unicode(tmp_path):
    for data, words in (b" " * 1_000_001, "1 MB"), (b'{"a": "\xe9"}', "save it as UTF-8"):
        (tmp_path / "game").write_bytes(data)
        with pytest.raises(nl.FormatError, match=words):
            nl.Game.load(tmp_path / "game")


def test_whole_numbers_may_have_a_point():
    text = json.dumps(json.loads(GAME.to_json(), parse_int=float))
    assert nl.Game.from_json(text).to_json() == GAME.to_json()


def test_errors_name_the_file(tmp_path):
    (tmp_path / "game.json").write_text("{}")
    with pytest.raises(nl.FormatError, match=r"game\.json: format is missing"):
        nl.Game.load(tmp_path / "game.json")
    with pytest.raises(FileNotFoundError, match=r"nowhere.{1,2}game\.json"):
        GAME.save(tmp_path / "nowhere" / "game.json")


def test_a_full_disk_leaves_the_old_file_intact(tmp_path, monkeypatch):
    def fail(descriptor):
        raise OSError(errno.ENOSPC, "No space left on device")

    (tmp_path / "game").write_text("old")
    monkeypatch.setattr(os, "fsync", fail)
    with pytest.raises(OSError, match="No space"):
        GAME.save(tmp_path / "game")
    assert [path.read_text() for path in tmp_path.iterdir()] == ["old"]


@posix
def test_a_kill_in_mid_write_leaves_the_old_file_intact(tmp_path):
    (tmp_path / "game").write_text("old")
    killed = python(
        "import resource, signal, nova_luna as nl\n"
        "signal.signal(signal.SIGXFSZ, signal.SIG_DFL)\n"
        "resource.setrlimit(resource.RLIMIT_CORE, (0, 0))\n"
        "resource.setrlimit(resource.RLIMIT_FSIZE, (100, 100))\n"
        f"nl.Game().save({str(tmp_path / 'game')!r})"
    )
    assert killed.returncode < 0
    assert (tmp_path / "game").read_text() == "old"

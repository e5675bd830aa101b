"""Users never see a private name in a signature, or in the error for a wrong keyword."""

import inspect
import pickle
import re

import pytest

import nova_luna as nl
import surface

FUNCTIONS = {
    path: value
    for path, value in surface.public()
    if inspect.isfunction(value)
    or inspect.ismethod(value)
    or (inspect.isclass(value) and inspect.isfunction(vars(value).get("__init__")))
    if value is not nl.SpecialMove
}


def test_signatures_show_only_public_names():
    signatures = {path: str(inspect.signature(function)) for path, function in FUNCTIONS.items()}
    assert len(signatures) > 80
    private = r"nova_luna[\w.]*\._|(?<![\w.])_[A-Za-z]|SetupArgs"
    assert [path for path, text in signatures.items() if re.search(private, text)] == []


def test_a_wrong_keyword_names_the_function_that_was_called():
    for path, function in FUNCTIONS.items():
        name = re.sub(r"^nova_luna\.(bots\.|encoding\.|envs\.)?", "", path)
        with pytest.raises(TypeError, match=rf"^{name}(\.__init__)?\(\) got an .* 'disks'"):
            function(disks=3)


def test_a_method_that_games_and_positions_share_can_be_sent_to_a_process():
    for method in nl.Game.key, nl.Position.key:
        assert pickle.loads(pickle.dumps(method)) is method

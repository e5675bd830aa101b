"""The render modes of the environments."""

import re

import gymnasium
import numpy as np
import pytest
from pettingzoo.test import render_test

import nova_luna as nl
from helpers import played, python
from nova_luna.envs import pettingzoo_env
from nova_luna.envs._base import frame


def test_pettingzoos_suite():
    render_test(lambda render_mode: pettingzoo_env(3, render_mode=render_mode))


def test_frames_keep_their_size_while_the_picture_grows():
    env, frames = gymnasium.make("NovaLuna-v0", num_players=4, render_mode="rgb_array"), []
    for moves in 0, 50:
        env.reset(options={"position": played(nl.Game(4, seed=1), moves).position()})
        frames.append(env.render())
    assert [(each.shape, each.dtype) for each in frames] == [((720, 1280, 3), np.uint8)] * 2
    assert (frames[0] != frames[1]).any(axis=2).mean() > 0.05


def test_a_frame_shows_text():
    svg = nl.Game(seed=1).to_svg()
    assert (frame(svg) != frame(re.sub("<text.*?</text>", "", svg))).any()


@pytest.mark.parametrize("mode", ["ansi", "rgb_array"])
def test_the_vector_env_renders_each_row(mode):
    envs = gymnasium.make_vec("NovaLuna-v0", 2, render_mode=mode)
    env = gymnasium.make("NovaLuna-v0", render_mode=mode)
    envs.reset(seed=4)
    env.reset(seed=5)
    first, second = envs.render()
    assert np.array_equal(second, env.render())
    assert not np.array_equal(first, second)


def test_human_prints_the_table_at_each_reset_and_step(capsys):
    env = gymnasium.make("NovaLuna-v0", render_mode="human")
    env.reset(seed=0)
    expected = f"{env.unwrapped.game}\n\n"
    env.step(0)
    expected += f"{env.unwrapped.game}\n\n"
    assert capsys.readouterr().out == expected
    envs = gymnasium.make_vec("NovaLuna-v0", render_mode="human")
    envs.reset(seed=0)
    envs.step([0])
    assert capsys.readouterr().out == expected


def test_only_a_frame_needs_the_extra():
    """Stable-Baselines3's `make_vec_env` asks for `rgb_array`, whether or not it ever renders."""
    done = python(
        "import sys; sys.modules.update(resvg_py=None, PIL=None)\n"
        "import gymnasium, nova_luna.envs\n"
        "env = gymnasium.make('NovaLuna-v0', render_mode='rgb_array')\n"
        "env.reset(); env.step(0); env.close()"
    )
    assert (done.returncode, done.stderr) == (0, "")

"""The player's steps and times, and what makes the session run again, without a window."""

from dataclasses import replace

import numpy as np
import pytest
from PySide6.QtCore import QTimer
from sslviz.models.player import Player
from sslviz.models.session import differences

from ssl_core.guide import Level
from ssl_core.scenes.scene import Scene
from tests.app.films import example_film


def player_of(algorithm):
    player = Player()
    player.load([example_film(algorithm).runs[0].log], growing=False, index=0)
    return player


@pytest.mark.parametrize("level", Level)
def test_stepping_back_visits_the_same_steps_down_to_the_first(qapp, level):
    player = player_of("tsvm")
    player.configure(1, False, level)
    visited = [0]
    while player.forward():
        visited.append(player.index)
    while player.back():
        visited.pop()
        assert player.index == visited[-1]
    assert visited == [0]


@pytest.mark.parametrize("level", [None, Level.DETAIL])
def test_twice_the_speed_holds_a_step_half_as_long(qapp, level):
    def hold(speed):
        player = player_of("tsvm")
        player.configure(speed, False, level)
        player.play()
        (waiting,) = [timer.interval() for timer in player.findChildren(QTimer) if timer.isActive()]
        player.pause()
        return waiting

    assert hold(1) == pytest.approx(2 * hold(2), abs=1) and hold(2) > 0


def played(player):
    """Each step that Play shows, with its seconds and whether its own sentence shows."""
    player.play()
    while player.is_playing:
        (waiting,) = [timer for timer in player.findChildren(QTimer) if timer.isActive()]
        yield player.index, waiting.interval() / 1000, player.words_for(player.timeline.logs[0]) is None
        waiting.timeout.emit()


def test_play_keeps_the_pace_of_a_gif_unless_a_level_is_chosen(qapp):
    player, beats = player_of("tsvm"), example_film("tsvm").animation[1:-1]
    assert list(played(player)) == [
        (step, pytest.approx(seconds, abs=0.011), not words) for step, seconds, words in beats
    ]
    player.seek(0)
    player.configure(1, False, Level.DETAIL)
    assert [(step, has_sentence) for step, _, has_sentence in played(player)] == [
        (step, True) for step in range(1, player.index)
    ]


def test_a_pause_during_quick_steps_shows_the_steps_own_sentence(qapp):
    player = player_of("tsvm")
    next(step for step, _, has_sentence in played(player) if not has_sentence)
    player.pause()
    assert player.words_for(player.timeline.logs[0]) is None


def test_the_notable_steps_are_those_of_the_run_on_screen(qapp):
    player, other = player_of("tsvm"), example_film("seeded-kmeans").runs[0].log
    assert player.notable
    player.load([other], growing=False)
    assert player.notable == [frame.index for frame in other if frame.kind.notable]


@pytest.mark.parametrize("kind", ["must_link", "cannot_link"])
def test_either_kind_of_link_alone_calls_for_a_new_run(kind):
    scene = Scene(np.eye(2))
    assert differences(scene, replace(scene, **{kind: np.array([[0, 1]])})) == {kind}

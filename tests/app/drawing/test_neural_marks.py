"""The neural methods' marks are found at their places in the picture."""

import numpy as np
import pytest

from ssl_core.algorithms.neural.entropy_minimization.marks import Doubts
from ssl_core.algorithms.neural.marks import Copies, Unsure
from ssl_core.algorithms.neural.vat.marks import Shifts
from tests.app.drawing.picture import THEME
from tests.app.drawing.test_marks import BLUE, LABELS, ORANGE, POINTS, gaps, line, plot

ROWS = np.array([2, 4])


def test_copies_have_their_predicted_classes_and_only_a_pair_that_disagrees_is_joined():
    places = np.array([[(-2, 1), (-1, -1)], [(2, 1), (4, 1)]], dtype=float)
    picture = plot(labels=LABELS, copies=Copies(ROWS, places, np.array([(0, 1), (1, 1)]), np.array([0.9, 0.01])))
    assert picture.shows(BLUE, places[0, 0]) and picture.shows(ORANGE, places[0, 1])
    assert gaps(picture.pixel(places[1]), picture.added_to(plot(labels=LABELS))).max() < 1.5
    path = picture.pixel(np.vstack([line(POINTS[2], place) for place in places[0]]))
    assert gaps(picture.inked(THEME.focus), path).max() < 4 and gaps(path, picture.inked(THEME.focus)).max() < 8


def test_a_weak_copy_is_dark_and_a_strong_one_has_its_class():
    places = np.array([[(-2, 1), (-1, -1)]], dtype=float)
    picture = plot(labels=LABELS, copies=Copies(ROWS[:1], places, np.array([(0, 1)]), np.array([0.9]), True))
    assert picture.shows(THEME.ink, places[0, 0]) and picture.shows(ORANGE, places[0, 1])


def test_only_the_points_below_the_threshold_lose_their_color():
    picture, plain = plot(labels=LABELS, unsure=Unsure(ROWS[:1])), plot(labels=LABELS, unsure=Unsure(ROWS[:0]))
    assert picture.shows(THEME.paper, POINTS[2]) and not plain.shows(THEME.paper, POINTS[2])
    assert gaps(picture.added_to(plain), picture.pixel(POINTS[2])).max() < 14


def test_a_given_label_stays_on_top_of_a_hollow_point():
    assert plot(labels=LABELS, unsure=Unsure(np.array([0]))).shows(BLUE, POINTS[0])


def test_a_shift_is_an_arrow_with_its_head_at_the_end_and_bold_if_it_matters():
    ends = np.array([(-1.0, -1), (3, 1)])
    picture = plot(labels=LABELS, shifts=Shifts(ROWS, ends, np.array([0.5, 0])))
    bold, tip = picture.inked(THEME.focus), picture.pixel(ends[0])
    assert gaps(bold, picture.pixel(line(POINTS[2], ends[0]))).max() < 6
    head = bold[np.abs(bold[:, 1] - tip[1]) > 2]
    assert gaps(head, tip).max() < 11
    assert gaps(picture.pixel(line((3, 2.7), ends[1])), picture.added_to(plot(labels=LABELS))).max() < 1.5


def test_a_halos_area_shows_the_doubt():
    picture = plot(labels=LABELS, doubts=Doubts(np.array([2, 4, 5]), np.array([1, 0.5, 0])))
    added = picture.added_to(plot(labels=LABELS))
    full, half, none = (np.count_nonzero(gaps(added, picture.pixel(POINTS[row])) < 30) for row in (2, 4, 5))
    assert full == pytest.approx(2 * half, rel=0.15) and none == 0 and full + half == len(added)

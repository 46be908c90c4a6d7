"""Each mark is found at its place in the picture. Places are worked out here, from the plot's frame alone."""

from dataclasses import replace

import numpy as np
import pytest
from scipy import ndimage
from scipy.spatial import KDTree

from ssl_core.fields import LinearField, NearestMeanField
from ssl_core.scenes.scene import Scene
from ssl_core.steps import Boundaries, Cells, Centers, Edges, Focus, Gaussians, NewPoints, Ring, Tie
from ssl_core.text import Text
from tests.app.drawing.picture import THEME, Picture, rgb, run_showing

POINTS = np.array([(-4.0, 4), (6, 0), (-3, -1), (0, 5), (3, 3), (5, 5)])
SCENE = Scene(POINTS, np.array([0, 1, -1, -1, -1, -1]))
LABELS = np.array([0, 1, 0, 0, 1, 1])
WINDOW = (1, 2, 14, 8)
BLUE, ORANGE, GREEN = THEME.classes[:3]
NAME = Text("name")


class Plot(Picture):
    def __init__(self, scene=SCENE, *runs, **options):
        super().__init__(scene, *runs, window=WINDOW, **options)
        _, _, width, height = self.boxes[0]
        self.scale = min(width / WINDOW[2], height / WINDOW[3])
        """Pixels per unit."""

    def pixel(self, places, pane=0):
        left, top, width, height = self.boxes[pane]
        return (np.asarray(places) - WINDOW[:2]) * (self.scale, -self.scale) + (left + width / 2, top + height / 2)

    def color_at(self, place, offset=(0, 0)):
        column, row = (self.pixel(place) + offset).astype(int)
        return self.pixels[row, column]

    def shows(self, color, place, offset=(0, 0)):
        return np.abs(self.color_at(place, offset) - rgb(color)).max() < 30

    def inked(self, color, tolerance=40):
        """Where the color is inside the frame."""
        left, top, width, height = self.boxes[0]
        return spots(self.having(color, tolerance)[top : top + height, left : left + width]) + (left, top)

    def added_to(self, other):
        return spots(np.abs(self.pixels - other.pixels).max(axis=-1) > 8)


def plot(scene=SCENE, look=None, **marks):
    return Plot(scene, run_showing(scene, **marks), **look or {})


def spots(mask):
    return np.argwhere(mask)[:, ::-1] + 0.5


def gaps(these, those):
    """From each of these pixels to the nearest of those."""
    these, those = np.reshape(these, (-1, 2)), np.reshape(those, (-1, 2))
    assert len(these) and len(those), "nothing is drawn"
    return KDTree(those).query(these)[0]


def line(start, end):
    return np.linspace(start, end, 600)


def upright(picture, x):
    _, top, _, height = picture.boxes[0]
    column = picture.pixel((x, 0))[0]
    return line((column, top), (column, top + height))


def circle(middle, radius):
    angles = np.linspace(0, 2 * np.pi, 600)
    return middle + radius * np.column_stack([np.cos(angles), np.sin(angles)])


def assert_traces(found, *shapes, width=3, gap=12):
    """All that was found lies on the shapes, and covers them but for dashes and the points on top."""
    assert gaps(found, np.vstack(shapes)).max() <= width
    assert gaps(np.vstack(shapes), found).max() <= gap


def assert_ring(found, middle):
    radius = np.median(gaps(found, middle))
    assert 7 < radius < 20
    assert_traces(found, circle(middle, radius), gap=2)


def assert_cross(found, middle):
    strokes = [line(middle - slant, middle + slant) for slant in np.array([(7, 7), (7, -7)])]
    assert_traces(found, *strokes, width=3.5, gap=4)


def split_at(x, **options):
    """The second class lies to the right, and leads by 1 at a distance of 2."""
    return LinearField(np.array([0.5, 0]), -x / 2, **options)


def test_the_frame_is_where_the_plot_is_said_to_be():
    picture = plot()
    left, top, width, height = picture.boxes[0]
    frame = picture.having(THEME.rule)
    assert frame[[top - 1, top + height], left : left + width].all()
    assert frame[top : top + height, [left - 1, left + width]].all()


def test_the_axis_has_its_ticks_at_round_values():
    picture = plot()
    left, top, width, height = picture.boxes[0]
    ticks = spots(picture.having(THEME.rule, 30)[top + height + 2][None])[:, 0]
    values = (ticks - picture.pixel((0, 0))[0]) / picture.scale
    assert len(values) > 4 and values == pytest.approx(2 * np.round(values / 2), abs=0.03)
    # Only a negative number has a minus sign, which makes it wider.
    writing = spots((picture.pixels[top + height + 6 : top + height + 18] < 200).all(axis=-1))[:, 0]
    widths = [np.ptp(writing[np.abs(writing - picture.pixel((x, 0))[0]) < 20]) for x in (-4, 4)]
    assert widths[0] > widths[1] + 3


def test_points_are_numbered_from_one():
    """The tenth is the first whose number has two digits."""
    scene = Scene(np.column_stack([np.arange(-4.0, 7), np.zeros(11)]))
    picture = Plot(scene, numbers=True)
    digits = picture.added_to(Plot(scene))
    widths = [np.ptp(digits[gaps(digits, middle) < 28, 0]) for middle in picture.pixel(scene.points)]
    assert max(widths[:9]) + 2 < min(widths[9:])


def test_a_crowd_is_not_covered_with_its_numbers():
    ink = []
    for spacing in (0.12, 1.2):
        grid = spacing * (np.indices((6, 6)).reshape(2, -1).T - 2.5)
        picture = Plot(Scene(grid), numbers=True)
        digits = picture.added_to(Plot(Scene(grid)))
        low, high = np.sort(picture.pixel(grid[[0, -1]]), axis=0)
        ink.append(((digits > low) & (digits < high)).all(axis=1).sum())
    assert ink[0] == 0 and ink[1] > 200


def test_standardized_features_are_drawn_equally_wide():
    scene = Scene(np.array([(0.0, 0), (1, 100)]), np.array([0, 1]), standardize=True)
    picture = Picture(scene)
    across, down = np.subtract(*(spots(picture.having(color)).mean(axis=0) for color in (ORANGE, BLUE)))
    assert across == pytest.approx(-down, abs=3) and across > 300


def test_given_labels_have_their_color_and_a_dark_circle():
    picture = Plot()
    assert picture.shows(BLUE, POINTS[0]) and picture.shows(ORANGE, POINTS[1])
    assert_traces(picture.inked(THEME.ink), *(circle(middle, 12) for middle in picture.pixel(POINTS[:2])), gap=3)
    assert all(picture.shows(THEME.undecided, point) for point in POINTS[2:])


def test_pseudo_labels_have_their_color_and_no_circle():
    picture = plot(labels=np.array([0, 1, 1, 0, -1, -2]))
    assert all(map(picture.shows, (ORANGE, BLUE, THEME.undecided, THEME.muted), POINTS[2:]))
    assert gaps(picture.pixel(POINTS[2:]), picture.inked(THEME.ink)).min() > 50


def test_a_class_keeps_its_color_when_an_earlier_class_has_no_label():
    scene = replace(SCENE, classes=("A", "B", "C"), labels=np.array([1, 2, -1, -1, -1, -1]))
    picture = plot(scene, labels=LABELS)
    assert picture.shows(ORANGE, POINTS[2]) and picture.shows(GREEN, POINTS[4])


def test_a_less_confident_label_is_paler():
    picture = plot(labels=np.array([0, 1, 0, 0, 0, 0]), confidence=np.array([1, 1, 1, 0.6, 0.3, 0]))
    lightness = [picture.color_at(point).mean() for point in POINTS[2:]]
    assert picture.shows(BLUE, POINTS[2]) and (np.diff(lightness) > 15).all() and lightness[-1] < 240


def test_an_unreached_point_is_a_cross():
    picture = plot(unreached=np.arange(6) == 3)
    assert_cross(picture.inked(THEME.muted, 10), picture.pixel(POINTS[3]))


@pytest.mark.parametrize("point", [0, 4])
def test_a_ring_goes_round_its_point(point):
    picture = plot(ring=Ring(NAME, np.arange(6) == point))
    assert_ring(picture.added_to(plot()), picture.pixel(POINTS[point]))


def test_the_field_has_each_class_on_its_side_and_deepens_with_the_lead():
    picture = plot(field=split_at(2))
    for slot, side in enumerate((-1, 1)):
        colors = [picture.color_at((2 + side * distance, 1)) for distance in (0.25, 0.75, 1.25, 1.75, 2.5)]
        np.testing.assert_array_equal(colors, [rgb(THEME.band_color(slot, band)) for band in range(5)])
        assert (np.diff(np.sum(colors, axis=1)) < 0).all()


def test_a_slanted_boundary_is_where_the_score_is_zero():
    picture = plot(field=LinearField(np.array([2.0, -1]), 0))
    assert_traces(boundary_of(picture), picture.pixel(line((-1, -2), (3, 6))))


def boundary_of(picture):
    found = picture.inked(THEME.ink)
    return found[gaps(found, picture.pixel(POINTS[:2])) > 16].tolist()


def test_three_classes_meet_halfway_between_their_means():
    scene = replace(SCENE, classes=("A", "B", "C"), labels=np.array([0, 1, 2, -1, -1, -1]))
    picture = plot(scene, field=NearestMeanField(np.array([(-1.0, 3), (3, 3), (-1, -1)])))
    assert gaps(picture.pixel([(1, 1), (1, 5), (-4, 1), (3, -1)]), picture.inked(THEME.ink)).max() < 3


def test_margins_are_dashed_where_the_lead_is_one():
    picture = plot(field=split_at(-0.5, margins=True))
    found = picture.added_to(plot(field=split_at(-0.5)))
    assert_traces(found, upright(picture, -2.5), upright(picture, 1.5))
    assert len(np.unique(found[gaps(found, upright(picture, 1.5)) < 3, 1])) < 0.9 * picture.boxes[0][3]


def test_the_ghost_is_the_earlier_boundary():
    picture = plot(field=split_at(2), look={"ghost": run_showing(SCENE, field=split_at(-1))})
    assert_traces(picture.added_to(plot(field=split_at(2))), upright(picture, -1))


def test_edges_join_their_points_and_a_heavier_one_is_darker():
    picture = plot(edges=Edges(np.array([(2, 3), (4, 5)]), np.array([1, 0.1])))
    heavy, light = (picture.pixel(line(*POINTS[pair])) for pair in ([2, 3], [4, 5]))
    assert_traces(picture.added_to(plot()), heavy, light)
    darkness = [(255 - picture.pixels[y, x - 4 : x + 5]).sum() for x, y in np.array([heavy[300], light[300]], int)]
    assert darkness[0] > 1.3 * darkness[1]


def test_a_gaussian_is_its_mean_and_the_ellipses_at_one_and_two_deviations():
    mean, covariance = np.array([0.0, 1]), np.array([[2, 0.6], [0.6, 0.5]])
    picture = plot(gaussians=Gaussians(mean[None], covariance[None], np.array([[0.0, 1]])))
    found = picture.added_to(plot())
    ellipses = [picture.pixel(mean + circle(0, size) @ np.linalg.cholesky(covariance).T) for size in (1, 2)]
    assert_traces(found[gaps(found, picture.pixel(mean)) > 14], *ellipses, gap=2)
    assert picture.shows(ORANGE, mean)


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("scale", [1e-200, 1e90])
def test_a_gaussian_of_standardized_points_looks_the_same_at_any_scale(scale):
    def rim(scale):
        scene = replace(SCENE, points=POINTS * scale, standardize=True)
        gaussians = Gaussians(np.zeros((1, 2)), np.eye(2)[None] / 4, np.array([[0.0, 1]]))
        drawn, bare = Picture(scene, run_showing(scene, gaussians=gaussians)), Picture(scene, run_showing(scene))
        return spots((drawn.pixels != bare.pixels).any(axis=-1))

    assert_traces(rim(scale), rim(1), gap=2)


@pytest.mark.parametrize("standardize", [False, True])
def test_centers_are_crosses_in_their_classes_colors(standardize):
    """The points are as widely spread in x as in y, so the picture has one scale either way."""
    points = np.array([(-2.0, -1), (4, 5), (-2, 5), (4, -1)])
    scene, places = Scene(points, np.array([0, 1, -1, -1]), standardize=standardize), np.array([(0.0, 1), (3, 2)])
    picture = plot(scene, centers=Centers((places - (1, 2)) / 3 if standardize else places, [1, 0]))
    for place, color in zip(places, (ORANGE, BLUE), strict=True):
        assert all(picture.shows(color, place, arm) for arm in ((0, 0), (9, 0), (-9, 0), (0, 9), (0, -9)))
        assert picture.shows(THEME.paper, place, (10, 10))


def test_a_center_and_a_gaussian_glide_from_the_step_before():
    def at(x):
        means = np.array([(x, 1.0), (x, -1)])
        gaussians = Gaussians(means[1:], np.eye(2)[None], np.array([[0.0, 1]]))
        return run_showing(SCENE, centers=Centers(means[:1], [0]), gaussians=gaussians)

    picture = Plot(SCENE, at(3), before=at(-1).log[0], blend=0.25)
    assert picture.shows(BLUE, (0, 1)) and picture.shows(ORANGE, (0, -1)) and picture.shows(THEME.paper, (3, 1))


def test_joined_centers_have_a_line_between_them():
    places = np.array([(-1.0, 1), (3, 0)])
    picture = plot(centers=Centers(places, [0, 1], joined=True))
    assert_traces(picture.added_to(plot(centers=Centers(places, [0, 1]))), picture.pixel(line(*places)), gap=20)


def test_first_means_are_crosses_in_the_order_of_their_clusters():
    picture = Plot(replace(SCENE, first_means=(4, 2)))
    assert picture.shows(BLUE, POINTS[4], (9, 0)) and picture.shows(ORANGE, POINTS[2], (0, 9))


def test_the_focus_is_a_ring_with_a_tag_beside_it_that_holds_the_note():
    def parts(*notes):
        picture = plot(focus=Focus([4], notes))
        middle, found, letters = picture.pixel(POINTS[4]), picture.inked(THEME.focus, 70), picture.inked(THEME.ink, 60)
        near, letters = gaps(found, middle) < 14.5, letters[gaps(letters, middle) < 150]
        assert_ring(found[near], middle)
        tag = found[~near]
        assert gaps(middle, tag) < 25
        assert len(letters) > 15 and (letters > tag.min(axis=0)).all() and (letters < tag.max(axis=0)).all()
        return np.ptp(letters[:, 0])

    assert parts(NAME) > parts() + 30


def test_a_tie_leads_to_a_point_or_a_center_and_a_refusal_is_red():
    centers = Centers(np.array([(0.0, 0), (3, -1)]), [0, 1])
    for tie, end, color in (
        (Tie(2, 1), POINTS[1], THEME.focus),
        (Tie(2, 1, to_center=True), (3, -1), THEME.focus),
        (Tie(2, 4, tone="refused"), POINTS[4], THEME.alert),
    ):
        picture = plot(centers=centers, focus=Focus([], ties=[tie]))
        assert_traces(picture.inked(color), picture.pixel(line(POINTS[2], end)), gap=20)
    picture = plot(centers=centers, focus=Focus([], ties=[Tie(2, 1, True, "refused")]))
    assert_cross(picture.inked(THEME.alert), picture.pixel((0, -1)))


def test_cells_have_their_inner_edges_and_a_bar_for_each_share():
    edges = [np.array([-5.0, -1, 4]), np.array([-1.0, 2, 5])]
    picture = plot(cells=Cells(edges, [np.array([[0.8, 0.2], [0, 0]]), np.array([[0, 0], [0, 1.0]])]))
    left, top, width, height = picture.boxes[0]
    found = picture.added_to(plot())
    row = picture.pixel((0, 2))[1]
    lines = found[(found[:, 0] > left + 50) & (found[:, 1] < top + height - 50)]
    assert_traces(lines, upright(picture, -1), line((left + 50, row), (left + width, row)), gap=52)
    bars = [found[np.abs(found[:, 0] - picture.pixel((x, 0))[0] + 8) < 0.6] for x in (-3, 1.5)]
    tall, short = ((np.unique(bar[:, 1]) > top + height - 50).sum() for bar in bars)
    assert tall == pytest.approx(4 * short, abs=4) and short > 5
    red, _, blue = picture.pixels[int(picture.pixel((0, 3.5))[1]) - 8, left + 30]
    assert red > blue + 100


def test_each_learner_has_its_own_boundary_and_the_active_one_is_bold():
    def drawn(active):
        return plot(boundaries=Boundaries([split_at(-1), split_at(2)], [Text("h1"), Text("h2")], active))

    picture = drawn(None)
    assert_traces(boundary_of(picture), upright(picture, -1))
    assert_traces(picture.inked(THEME.classes[5], 20), upright(picture, 2))
    assert_traces(drawn(0).added_to(picture), upright(picture, -1))


def test_the_strip_where_learners_disagree_is_hatched():
    learners = Boundaries([split_at(-1), split_at(2)], [NAME, NAME])
    picture = plot(boundaries=replace(learners, show_disagreement=True))
    columns = picture.added_to(plot(boundaries=learners))[:, 0]
    assert [columns.min(), columns.max()] == pytest.approx(picture.pixel([(-1, 0), (2, 0)])[:, 0], abs=3)


def test_new_points_are_boxed_in_their_classes_and_gray_before_a_run():
    places = np.array([(0.0, 1), (2, -1)])
    before, after = Plot(replace(SCENE, new_points=places)), plot(new_points=NewPoints(places, [1, 0]))
    assert after.shows(ORANGE, places[0]) and after.shows(BLUE, places[1]) and before.shows(THEME.undecided, places[0])
    corners = np.array([(-12, -12), (12, -12), (12, 12), (-12, 12)])
    sides = np.vstack([line(corners[side - 1], corners[side]) for side in range(4)])
    for picture in (before, after):
        assert_traces(boundary_of(picture), *(middle + sides for middle in picture.pixel(places)), gap=4)


def test_votes_reach_the_newest_point_in_the_voters_color_and_as_thick_as_they_count():
    new = NewPoints(np.array([(3.0, -1), (0, 2)]), [1, 0])
    picture = plot(labels=LABELS, new_points=replace(new, voters=[3, 4], votes=[0.8, 0.2]))
    strong, weak = (picture.pixel(line(POINTS[voter], (0, 2))) for voter in (3, 4))
    found = picture.added_to(plot(labels=LABELS, new_points=new))
    assert_traces(found, strong, weak, width=4, gap=18)
    assert picture.shows(BLUE, (0, 3.5)) and picture.shows(ORANGE, (1.5, 2.5))
    assert (gaps(found, strong) < 5).sum() > 1.4 * (gaps(found, weak) < 5).sum()


@pytest.mark.parametrize("draw", [Plot, plot])
def test_a_must_link_is_a_double_line_and_a_cannot_link_is_red(draw):
    picture = draw(replace(SCENE, must_link=np.array([(3, 5)]), cannot_link=np.array([(2, 4)])))
    assert_traces(boundary_of(picture), picture.pixel(line(POINTS[3], POINTS[5])))
    assert picture.color_at((2.5, 5)).min() > 150
    assert_traces(picture.inked(THEME.alert), picture.pixel(line(POINTS[2], POINTS[4])), gap=15)


def test_the_truth_colors_the_points_and_crosses_only_the_wrong_ones():
    scene, labels = replace(SCENE, truth=np.array([0, 1, 0, 1, 1, -1])), np.array([0, 1, 0, 0, -1, 1])
    picture = plot(scene, labels=labels, look={"truth": True})
    assert_cross(picture.inked(THEME.alert), picture.pixel(POINTS[3]))
    assert picture.shows(BLUE, POINTS[2]) and picture.shows(ORANGE, POINTS[4])
    hidden = plot(scene, labels=labels)
    assert len(hidden.inked(THEME.alert)) == 0 and hidden.shows(THEME.undecided, POINTS[4])


def test_compared_plots_both_glow_where_they_have_decided_differently():
    picture = Plot(SCENE, run_showing(SCENE, labels=LABELS), run_showing(SCENE, labels=np.array([0, 1, 0, 1, -1, 1])))
    halos = (circle(picture.pixel(POINTS[3], pane), 9) for pane in (0, 1))
    assert_traces(spots(picture.having(THEME.disputed)), *halos, width=7, gap=3)


def legend_of(picture):
    return picture.pixels[: picture.boxes[0][1] - 2]


def test_the_legend_has_each_class_with_its_name_after_its_color():
    def swatches(*classes):
        legend = legend_of(Plot(replace(SCENE, classes=classes), legend=True))
        return [spots((legend == rgb(color)).all(axis=-1))[:, 0].mean() for color in (BLUE, ORANGE)]

    blue, orange = swatches("A", "B")
    assert blue < orange and swatches("A", "BBBBBB") == [blue, orange]
    assert swatches("AAAAAA", "B")[1] > orange + 30


@pytest.mark.parametrize(
    ("changes", "marks", "color"),
    [
        ({"must_link": np.array([(2, 3)])}, {}, THEME.ink),
        ({"cannot_link": np.array([(2, 3)])}, {}, THEME.alert),
        ({}, {"new_points": NewPoints(np.ones((1, 2)), [0])}, THEME.ink),
        ({"truth": LABELS}, {"labels": np.array([0, 1, 1, -1, 1, 1])}, THEME.alert),
        ({}, {"centers": Centers(np.ones((1, 2)), [0])}, THEME.undecided),
        ({}, {"unreached": np.arange(6) == 3}, THEME.muted),
        ({}, {"ring": Ring(NAME, np.arange(6) == 3)}, THEME.muted),
        ({"marks": {"regions": False, "boundary": False}}, {"field": split_at(0, margins=True)}, THEME.muted),
        (
            {"marks": {"regions": False, "boundary": False}},
            {"field": split_at(0, classes=(-2, 1)), "labels": np.array([0, 1, -2, -1, 1, 1])},
            THEME.muted,
        ),
        ({}, {"boundaries": Boundaries([split_at(0)], [NAME])}, THEME.ink),
    ],
    ids=["must", "cannot", "new", "wrong", "mean", "unreached", "ring", "margin", "rest", "learner"],
)
def test_a_mark_adds_its_sample_and_its_name_to_the_legend(changes, marks, color):
    look = {"legend": True, "truth": True}
    legend = legend_of(plot(replace(SCENE, **changes), look, **marks))
    added = spots((legend != legend_of(plot(look=look))).any(axis=-1))
    start = int(added[:, 0].min())
    assert (np.abs(legend[:, start : start + 20] - rgb(color)).max(axis=-1) < 60).sum() > 8
    assert (legend[:, start + 24 :] < 100).all(axis=-1).sum() > 20


@pytest.mark.parametrize("lines", [(), (1,), (4,), (2, 3, 10)])
def test_the_steps_lines_of_the_pseudocode_are_lit(lines):
    picture = plot(lines=lines, look={"pseudocode": True})
    left, _, width, _ = picture.boxes[0]
    side = slice(left + width + 42, left + width + 140)
    # The rows of writing are the title and then the ten lines.
    writing, _ = ndimage.label((picture.pixels[:, side] < 120).all(axis=-1).any(axis=1))
    rows = [(found.start + found.stop) // 2 for (found,) in ndimage.find_objects(writing)][1:11]
    lit = picture.having(THEME.highlight)[rows, side.stop]
    assert len(rows) == 10 and tuple(np.flatnonzero(lit) + 1) == lines

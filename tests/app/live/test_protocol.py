"""What an artist answers, against the estimators themselves and the marks in its pictures."""

import base64
import json
import math
import re
from dataclasses import replace

import numpy as np
import pytest
from PySide6.QtGui import QImage
from scipy.spatial.distance import cdist
from sslviz.drawing.theme import LIGHT
from sslviz.live.artist import Artist, lesson_reply
from sslviz.live.edits import edited
from sslviz.live.limits import MOST_EDITS, MOST_POINTS, Refusal
from sslviz.live.offer import Offer, offers_of
from sslviz.live.wishes import wish_of
from sslviz.live.worker import packed

import ssl_core
from ssl_core.algorithms import catalog
from ssl_core.params import Number
from ssl_core.scenes.builtin import builtin, example
from ssl_core.scenes.scene import Lesson, Question, Scene, Setup
from ssl_core.scenes.space import plane_of

pytestmark = pytest.mark.usefixtures("qapp")

MOONS = replace(builtin("moons", points=60), setups=(Setup("label-propagation"),))
OVERLAP = replace(builtin("overlap", points=40), setups=(Setup("tsvm"),))


def answer(offer, ask="picture", **entries):
    offer = offer if isinstance(offer, Offer) else Offer(offer)
    reply = Artist().answer(offer, wish_of({"ask": ask, **entries}))
    return json.loads(json.dumps(reply, allow_nan=False))


def refusal(offer, ask="picture", **entries):
    with pytest.raises(Refusal) as raised:
        answer(offer, ask, **entries)
    return raised.value.status, str(raised.value.why)


def classes_seen(reply):
    """Which of the two class colors is nearer to the pixel at each point."""
    image = QImage.fromData(base64.b64decode(reply["image"].partition(",")[2]))
    assert [image.width(), image.height()] == [2 * side for side in reply["size"]]
    view, (X, Y) = reply["views"][0], np.transpose(reply["points"])
    xs = view["left"] + view["width"] / 2 + (X - view["x"]) / view["unitX"]
    ys = view["top"] + view["height"] / 2 + (view["y"] - Y) / view["unitY"]
    colors = [image.pixelColor(int(2 * x), int(2 * y)) for x, y in zip(xs, ys, strict=True)]
    assert LIGHT.classes[:2] == ("#0072b2", "#e69f00")
    return [int(color.red() > color.blue()) for color in colors]


@pytest.mark.parametrize("shape", ["wide", "upright"])
def test_the_picture_shows_what_the_estimator_finds_for_the_edited_points(shape):
    held, (x, y) = int(MOONS.is_labeled.argmax()), MOONS.points.mean(axis=0).tolist()
    free = np.flatnonzero(~MOONS.is_labeled).tolist()
    edits = [["move", held, x, y], ["label", free[0], 1], ["place", x + 0.5, y + 0.5, 0], ["erase", free[1]]]
    edits.append(["set", "n_neighbors", 4])
    X, given = np.vstack([MOONS.points, [x + 0.5, y + 0.5]]), np.append(MOONS.labels, 0)
    X[held], given[free[0]] = (x, y), 1
    X, given = np.delete(X, free[1], axis=0), np.delete(given, free[1])

    before, reply = answer(MOONS, shape=shape), answer(MOONS, edits=edits, shape=shape)
    np.testing.assert_allclose(reply["points"], X)
    assert reply["labels"] == given.tolist()
    model = ssl_core.LabelPropagation(n_neighbors=4).fit(X, given)
    symbol_reach = np.where(given >= 0, 12, 6) * reply["views"][0]["unitX"]
    is_uncovered = (cdist(X, X) < symbol_reach).sum(axis=1) == 1
    reached = (model.label_distributions_.max(axis=1) > 0.5) & is_uncovered
    assert reached.mean() > 0.5
    assert np.array(classes_seen(reply))[reached].tolist() == model.transduction_[reached].tolist()
    assert np.delete(classes_seen(before), free[1]).tolist() != classes_seen(reply)[:-1]
    assert reply["views"] == before["views"], "the axes stand still"


def test_a_small_picture_is_the_recordings_and_a_fraction_of_the_size():
    whole, small = (answer(MOONS, step=0, small=small) for small in (False, True))
    assert small["drawing"] == answer(MOONS, "recording")["layout"]["drawings"][0]
    assert small["views"] == whole["views"] and len(packed(small)) < len(packed(whole)) / 3


def test_every_step_of_a_students_run_has_the_algorithms_own_sentence_and_reasons():
    log = ssl_core.record(ssl_core.SelfTraining(), OVERLAP.points, OVERLAP.labels)
    log.class_names = OVERLAP.classes
    for step in (0, len(log) // 2, len(log) - 1):
        reply = answer(OVERLAP, edits=[["algorithm", "self-training"]], step=step, why=7)
        assert (reply["step"], reply["length"]) == (step, len(log))
        assert reply["sentences"] == [log.text(step).render(class_names=log.class_names, rich=True)]
        reasons = log.algorithm.explain(log, step, 7)
        assert reply["why"]["lines"] == [text.render(class_names=log.class_names, rich=True) for text in reasons]


def test_a_scene_that_cannot_run_shows_its_points_and_says_why():
    reply = answer(MOONS, edits=[["label", int(point), -1] for point in np.flatnonzero(MOONS.is_labeled)])
    assert (reply["length"], len(reply["points"])) == (0, len(MOONS))
    assert "No point has a label" in reply["sentences"][0]
    assert reply["size"] == answer(MOONS)["size"]
    assert "There are no points" in answer(MOONS, edits=[["erase", 0]] * len(MOONS), shape="upright")["sentences"][0]
    drawn = [["place", x, 0, label] for x, label in ((-2, 0), (-1, -1), (1, -1), (2, 1))]
    assert classes_seen(answer(Scene(), edits=drawn)) == [0, 0, 1, 1]


@pytest.mark.parametrize("name", catalog.algorithms())
def test_every_algorithm_takes_an_edit_and_opens_its_inside_view(name):
    algorithm = catalog.algorithm(name)
    scene = example(algorithm.guide)
    reply = answer(scene, edits=[["erase", int(scene.is_labeled.argmin())]], inside="", why=0, shape="upright")
    assert reply["length"] > 1 and reply["why"]["title"].startswith("x1 ")
    assert reply["setup"]["algorithm"] == name
    assert reply["setup"]["shownInside"] == reply["setup"]["inside"][0]["name"]
    for spec in algorithm.guide.params:
        for value in spec.slider if isinstance(spec, Number) else ():
            assert edited(scene, [("set", spec.name, value)]).setups[0].params.get(spec.name, value) == value


def test_the_form_shows_what_auto_chose_and_a_default_is_no_change():
    rows = {row["name"]: row for row in answer(MOONS)["setup"]["params"]}
    chosen = ssl_core.LabelPropagation().fit(MOONS.points, MOONS.labels).chosen_
    assert rows["alpha"]["value"] == "auto" and float(rows["alpha"]["chosen"]) == pytest.approx(chosen["alpha"])
    assert edited(MOONS, [("set", "alpha", 0.5), ("set", "alpha", "auto")]).run_key == MOONS.run_key


def test_erasing_from_a_projection_moves_no_other_point():
    iris = builtin("iris")
    np.testing.assert_allclose(plane_of(edited(iris, [("erase", 0)] * 30)).positions, plane_of(iris).positions[30:])
    assert refusal(iris, edits=[["move", 0, 1, 1]])[0] == 400


def test_a_labeled_value_is_dragged_up_and_down():
    sinc = example(catalog.algorithm("coreg").guide)
    point = int(sinc.is_labeled.argmax())
    moved = edited(sinc, [("move", point, 0.25, 0.75)])
    assert (moved.points[point, 0], moved.target.values[point]) == pytest.approx((0.25, 0.75))
    few = sinc.without_points(np.arange(len(sinc)) >= len(MOONS))
    plane = replace(few, points=MOONS.points, features=MOONS.features)
    assert answer(sinc, "page")["placesLabels"] and not answer(plane, "page")["placesLabels"]


@pytest.mark.parametrize(
    ("entries", "status", "words"),
    [
        ({"ask": "open"}, 400, "'ask'"),
        ({"ask": ["page"]}, 400, "'ask'"),
        ({"page": -1}, 400, "'page'"),
        ({"step": 1.5}, 400, "'step'"),
        ({"shape": "huge"}, 400, "'shape'"),
        ({"why": 40}, 400, "no point x41"),
        ({"edits": {"move": 1}}, 400, "'edits'"),
        ({"edits": [[]]}, 400, "'edits'"),
        ({"edits": [[["move"], 0]]}, 400, "'edits'"),
        ({"edits": [["move", 0, math.nan, 0]]}, 400, "'edits'"),
        ({"edits": [["move", 0, 10**400, 0]]}, 400, "'edits'"),
        ({"edits": [["move", True, 0, 0]]}, 400, "'edits'"),
        ({"edits": [["erase", 40]]}, 400, "no point x41"),
        ({"edits": [["label", 0, 2]]}, 400, "no class 3"),
        ({"edits": [["algorithm", "mine.py"]]}, 400, "no algorithm 'mine.py'"),
        ({"edits": [["algorithm", "coreg"]]}, 400, "no algorithm 'coreg'"),
        ({"edits": [["set", "estimator", "os"]]}, 400, "no parameter 'estimator'"),
        ({"edits": [["set", "kernel", 3]]}, 400, "one of"),
        ({"edits": [["algorithm", "harmonic"], ["set", "n_neighbors", 10**9]]}, 400, "between"),
        ({"edits": [["label", 0, 0]] * (MOST_EDITS + 1)}, 413, "at most 1,000 changes"),
    ],
)
def test_a_bad_request_is_refused_with_its_cause(entries, status, words):
    got, why = refusal(OVERLAP, **entries)
    assert got == status and words in why


def test_seeded_nonsense_gets_a_picture_or_a_refusal():
    random, offer, artist = np.random.default_rng(0), Offer(OVERLAP), Artist()
    values = [0, 1, -1, 39, 0.5, 1e100, -1e100, 1e-300, "auto", "rbf", None]
    names = ["tsvm", "harmonic", "seeded-kmeans", "self-training"]
    makers = [
        lambda v: ["move", int(random.integers(40)), v(), v()],
        lambda v: ["place", v(), v(), int(random.integers(-1, 2))],
        lambda v: ["algorithm", str(random.choice(names))],
        lambda v: ["set", str(random.choice(["kernel", "gamma", "max_iter", "n_neighbors"])), v()],
    ]
    pictures = 0
    for _ in range(120):
        edits = [makers[k](lambda: values[random.integers(len(values))]) for k in random.integers(4, size=2)]
        try:
            reply = artist.answer(offer, wish_of({"ask": "picture", "edits": edits}))
        except Refusal as refused:
            assert refused.status == 400
        else:
            pictures += "data:image/jpeg" in json.dumps(reply, allow_nan=False)
    assert pictures >= 10


def test_past_the_most_points_a_scene_is_a_recording():
    full = replace(builtin("blobs", points=MOST_POINTS), setups=(Setup("seeded-kmeans"),))
    assert refusal(full, edits=[["place", 0, 0, -1]]) == (413, "A scene may have at most 3,000 points here.")
    larger = full.with_points_added(np.zeros((1, 2)))
    assert refusal(larger, edits=[["erase", 0]])[0] == 403
    assert answer(larger, "page")["can"] == {"change": False, "move": False, "look": False}


def test_a_run_is_given_up_at_its_time():
    with pytest.raises(TimeoutError):
        Artist().answer(Offer(OVERLAP), wish_of({"ask": "picture"}), seconds=0)


def test_no_run_goes_past_a_question_that_awaits_its_answer():
    log = ssl_core.record(ssl_core.TSVM(), OVERLAP.points, OVERLAP.labels)
    step = next(index for index in range(len(log)) if log[index].key == "swap") - 1
    asked = Question(step, "Which pair?", "SECRET", points=2), Question(step + 2, "LATER")
    scene = replace(OVERLAP, questions=asked)
    free, held = answer(scene, "page"), answer(offer := Offer(scene, last=step), "page")
    assert free["scene"]["questions"][str(step)]["right"] and free["scene"]["practice"]
    assert not held["scene"]["questions"][str(step)]["right"] and not held["scene"]["practice"]
    assert max(held["scene"]["steps"]) == step and held["isCut"]
    assert not re.search("SECRET|LATER", json.dumps(held))
    assert len(answer(offer, "recording")["layout"]["drawings"]) == len(held["scene"]["steps"])
    nudge = ["move", 0, *(OVERLAP.points[0] + 1e-9).tolist()]
    for edits in ([], [nudge]):
        assert [answer(offer, step=wanted, edits=edits)["step"] for wanted in (-1, step + 1)] == [step, step]
    assert refusal(replace(offer, is_locked=True), why=0)[0] == 403


def test_a_lesson_is_offered_in_one_language_without_notes_and_its_text_stays_text():
    scene = replace(MOONS, title="<b>Moons</b>", notes="PRIVATE", classes=("<i>", "B"))
    scene = replace(scene, questions=(Question(0, "Why?", "PRIVATE too"),))
    books = {"zh": {"<b>Moons</b>": "<b>月牙</b>", "PRIVATE": "PRIVATE 中"}}
    [offer] = offers_of(Lesson((scene,), translations=books), "zh")
    labeled = int((MOONS.labels == 0).argmax())
    replies = [lesson_reply("", [offer]), answer(offer, "page"), answer(offer, why=labeled)]
    assert "PRIVATE" not in json.dumps(replies)
    assert replies[0]["pages"][0]["title"] == "&lt;b&gt;月牙&lt;/b&gt;"
    assert "&lt;i&gt;" in replies[2]["why"]["title"] and "<i>" not in replies[1]["section"]
    assert re.search("[\u4e00-\u9fff]", replies[2]["sentences"][0])

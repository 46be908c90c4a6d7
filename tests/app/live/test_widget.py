"""The notebook's widget, spoken to as its bridge does, with no browser."""

import asyncio
import base64
import json
import sys
import threading

import imageio.v3 as imageio
import numpy as np
import pandas as pd
import pytest
import sslviz
from scipy import sparse
from sklearn.linear_model import LogisticRegression
from sslviz.drawing.theme import THEMES
from sslviz.notebook.live import widget as widgets

from ssl_core import COREG, TSVM, show

pytestmark = pytest.mark.usefixtures("qapp")

POINTS = [[-3, 0], [-2, 1], [2, 1], [3, 0]]
EDITS = [["erase", 1], ["move", 0, -4.5, 0.25], ["place", 1, 2, 1], ["place", -1, 2, -1], ["label", 1, 0]]
EDITED = [[-4.5, 0.25], [2, 1], [3, 0], [1, 2], [-1, 2]]


class View:
    def __init__(self, widget):
        self.widget, self.heard = widget, []
        widget.comm.send = lambda data, **_: self.heard.append(json.loads(json.dumps(data["content"], allow_nan=False)))

    def send(self, **content):
        data = {"method": "custom", "content": {"view": "one", **content}}
        self.widget.comm.handle_msg({"content": {"data": data}, "buffers": []})

    def ask(self, ask, **entries):
        self.send(id=7, message={"ask": ask, **entries})
        begun, answered = self.heard[-2:]
        assert begun == {"view": "one", "id": 7} and answered.items() >= begun.items()
        return answered["reply"]


def after(widget, edits):
    View(widget).send(edits=edits)
    return widget


def nearest(X, y):
    labels = y[y >= 0][((X[:, None] - X[y >= 0]) ** 2).sum(axis=2).argmin(axis=1)]
    show(labels, f"Each of {len(X)} takes the nearest label.")
    return labels


def live(algorithm=nearest, X=POINTS, y=(0, -1, -1, 1), **options):
    return sslviz.animate(algorithm, X, y, **options).live()


@pytest.mark.parametrize(
    ("y", "wanted"),
    [
        ([3, -1, -1, 7], np.array([3, 3, 7, 7, -1])),
        (np.array([3, 3, 7, 7], np.uint8), np.array([3, 3, 7, 7, -1])),
        ([-1, np.nan, np.nan, 1], np.array([-1, -1, 1, 1, np.nan])),
        ([3, None, None, 7], np.array([3, 3, 7, 7, None])),
        (["cat", None, None, "dog"], np.array(["cat", "cat", "dog", "dog", None])),
        (["cat", "cat", "dog", "dog"], np.array(["cat", "cat", "dog", "dog", None])),
        (["cat", -1, -1, "dog"], np.array(["cat", "cat", "dog", "dog", -1], object)),
        (np.array(["cat", "", "", "dog"]), np.array(["cat", "cat", "dog", "dog", ""])),
        ([False, False, True, True], np.array([False, False, True, True, None])),
    ],
)
def test_labels_come_back_in_the_users_terms_and_can_be_fitted(y, wanted):
    widget = after(live(y=y), EDITS)
    assert (widget.X.tolist(), widget.rows.tolist()) == (EDITED, [0, 2, 3, -1, -1])
    assert repr(widget.y) == repr(wanted)
    assert TSVM().fit(widget.X, widget.y).transduction_[:4].tolist() == wanted[:4].tolist()
    assert sslviz.animate(nearest, widget.X, widget.y).logs[0].given.tolist() == [0, 0, 1, 1, -1]


@pytest.mark.parametrize(
    ("a", "b", "kind"), [*(("cat", "dog", k) for k in ("category", "string", object)), (3, 7, "Int64")]
)
@pytest.mark.parametrize(("index", "new"), [([10, 20, 30, 40], [41, 42]), (list("abcd"), [4, 5])])
def test_a_table_keeps_its_names_and_kinds(a, b, kind, index, new):
    X, y = pd.DataFrame(POINTS, index, ["mass", "age"]), pd.Series([a, None, None, b], index, kind, "pet")
    widget, rows = after(live(X=X, y=y), EDITS), [index[0], *index[2:], *new]
    pd.testing.assert_frame_equal(widget.X, pd.DataFrame(EDITED, rows, X.columns))
    pd.testing.assert_series_equal(widget.y, pd.Series([a, a, b, b, None], rows, kind, "pet"))


def test_points_that_cannot_be_moved_come_back_as_they_were_given():
    edits, kept = [["erase", 1], ["label", 1, 1]], [0, 2, 3]
    table = pd.DataFrame({"mass": [1, 2, 8, 9], "coat": list("aabb"), "tame": [True, False, True, True]})
    pd.testing.assert_frame_equal(after(live(X=table), edits).X, table.iloc[kept])
    assert after(live(X=table.to_numpy().tolist()), edits).X.tolist() == table.to_numpy()[kept].tolist()
    counts = sparse.csr_array(np.arange(20).reshape(4, 5))
    assert after(live("label-propagation", counts), edits).X.toarray().tolist() == counts.toarray()[kept].tolist()
    graph = after(live("harmonic", None, edges=[(0, 1), (1, 2), (2, 3)]), edits)
    assert (graph.X, graph.y.tolist(), graph.rows.tolist()) == (None, [0, 1, 1], kept)


def test_the_points_are_in_the_users_units_and_are_copies():
    X = np.array(POINTS) * [1000.0, 1]
    widget = after(sslviz.animate(nearest, X, [0, -1, -1, 1], standardize=True).live(), [["move", 1, -500, 2]])
    X[:], widget.X[:], widget.y[:] = 0, 0, 0
    assert (widget.X.tolist(), widget.y.tolist()) == ([[-3000, 0], [-500, 2], [2000, 1], [3000, 0]], [0, -1, -1, 1])


def test_the_truth_follows_the_edits():
    widget = after(live(y=["cat", None, None, "dog"], truth=["cat", "cat", "eel", "dog"]), [*EDITS, ["label", 4, 2]])
    assert widget.truth.tolist() == ["cat", "eel", "dog", None, None] and widget.y[4] == "eel"
    assert sslviz.animate(nearest, widget.X, widget.y, truth=widget.truth).logs[0].given.tolist() == [0, 0, 1, 1, 2]


def test_a_regression_gives_values():
    X, y = np.arange(8.0)[:, None], pd.Series([0, None, 2, 3, None, 5, 6, 7], dtype="Int64", name="age")
    widget = after(live("coreg", X, y), [["move", 0, -1, 0.5], ["place", 9, 8.5, 0], ["place", 10, 3, -1]])
    assert widget.X.ravel().tolist() == [-1, 1, 2, 3, 4, 5, 6, 7, 9, 10] and widget.y.name == "age"
    np.testing.assert_array_equal(widget.y, [0.5, np.nan, 2, 3, np.nan, 5, 6, 7, 8.5, np.nan])
    assert COREG().fit(widget.X, widget.y).transduction_[8] == 8.5


def test_a_clustering_without_labels_offers_numbered_classes():
    view = View(live("constrained-kmeans", y=None))
    assert [each["name"] for each in view.ask("page")["classes"]] == ["0", "1"]
    assert after(view.widget, [["label", 3, 1]]).y.tolist() == [-1, -1, -1, 1]


@pytest.mark.parametrize(
    ("arguments", "n_features", "wanted"),
    [
        ((), 2, [0, 1, -1]),
        ((nearest, ["cat", "dog"]), 2, ["cat", "dog", None]),
        (("tsvm", [-1, 1]), 2, [-1, 1, np.nan]),
        (("coreg",), 1, [0.5, 1.5, np.nan]),
    ],
)
def test_drawing_starts_from_no_points(arguments, n_features, wanted):
    view = View(widget := sslviz.draw(*arguments))
    assert widget.X.shape == (0, n_features) and len(widget.y) == 0
    assert view.ask("page")["can"]["move"] and "no points" in view.ask("picture")["sentences"][0]
    edits = [["place", -2, 0.5, 0], ["place", 2, 1.5, n_features - 1], ["place", 1, 1, -1]]
    assert view.ask("picture", edits=edits)["length"] > 0
    assert repr(after(widget, edits).y) == repr(np.array(wanted))


def test_a_reloaded_page_gets_the_edits_and_bad_ones_change_nothing():
    view = View(live())
    for edits in (EDITS, [["erase", 9]], [["label", 0, 2]], "erase"):
        view.send(edits=edits)
        assert view.heard[-1] == {"view": "one", "edits": EDITS}
    assert view.ask("edits") == {"edits": EDITS} and view.widget.X.tolist() == EDITED
    assert view.ask("dance")["status"] == 400


def test_two_widgets_of_a_film_keep_apart():
    film = sslviz.animate(nearest, POINTS, [0, -1, -1, 1])
    assert (after(film.live(), EDITS).X.tolist(), film.live().X.tolist()) == (EDITED, POINTS)


def test_the_users_function_runs_again_only_on_edits():
    sizes = []

    def counted(X, y):
        sizes.append(len(X))
        return nearest(X, y)

    view = View(live(counted))
    assert view.ask("picture")["sentences"] == ["Each of 4 takes the nearest label."]
    assert view.ask("picture", edits=EDITS)["sentences"] == ["Each of 5 takes the nearest label."]
    assert sizes == [4, 5]


def test_the_users_function_can_be_chosen_again_after_another():
    view = View(live())
    own = view.ask("page")["algorithms"][0]
    assert own["title"] == "nearest" and view.ask("picture")["setup"]["algorithm"] == own["name"]
    edits = [["algorithm", "tsvm"], *EDITS]
    assert view.ask("picture", edits=edits)["setup"]["algorithm"] == "tsvm"
    reply = view.ask("picture", edits=[*edits, ["algorithm", own["name"]]])
    assert reply["sentences"] == ["Each of 5 takes the nearest label."]


def test_a_heading_that_names_the_algorithm_follows_it():
    edits = [["algorithm", "tsvm"]]
    assert [View(live()).ask("picture", edits=each)["heading"] for each in ([], edits)] == [
        "nearest",
        "Transductive SVM",
    ]
    assert View(sslviz.draw(nearest)).ask("picture")["heading"] == "nearest"
    assert View(live(title="Pets")).ask("picture", edits=edits)["heading"] is None


def test_an_error_in_a_cell_names_no_made_up_file():
    cell = "def mine(X, y):\n    return 1 / 0\n"
    exec(compile(cell, "ipykernel_12/3353177372.py", "exec"), names := {})
    with pytest.raises(ValueError, match="^Cell, line 2: ZeroDivisionError"):
        live(names["mine"])


def test_an_estimators_parameters_can_be_set():
    view = View(live(LogisticRegression()))
    reply = view.ask("picture", edits=[["set", "C", 0.5]])
    assert {each["name"]: each["value"] for each in reply["setup"]["params"]}["C"] == 0.5 and reply["length"] == 2


def test_an_error_in_the_users_function_is_the_pictures_sentence():
    def fragile(X, y):
        return nearest(X, y) + 0 * (1 // (5 - len(X)))

    reply = View(live(fragile)).ask("picture", edits=EDITS)
    assert reply["points"] == EDITED and reply["length"] == 0
    assert f"line {fragile.__code__.co_firstlineno + 1}: ZeroDivisionError" in reply["sentences"][0]


@pytest.mark.parametrize("kind", ["loops", "waits", "estimator"])
def test_a_run_that_never_ends_is_stopped(kind, monkeypatch):
    is_released, threads = threading.Event(), []

    def endless(X, y):
        threads.append(threading.current_thread())
        while len(X) == 5:
            is_released.wait(None if kind == "waits" else 0.01)
        return nearest(X, y)

    class Endless(LogisticRegression):
        def fit(self, X, y):
            endless(X, y)
            return super().fit(X, y)

    view = View(live(Endless() if kind == "estimator" else endless))
    assert view.ask("picture")["length"] > 0
    with monkeypatch.context() as patch:
        patch.setattr(view.widget, "_seconds", 0.5)
        assert "takes too long" in view.ask("picture", edits=EDITS)["refused"]
    is_released.set()
    if kind != "estimator":
        threads[-1].join(30)
        assert not threads[-1].is_alive()
    assert view.ask("picture", edits=[["move", 0, -5, 0]])["length"] > 0


@pytest.mark.parametrize(
    ("error", "words"), [(KeyboardInterrupt, "The run was interrupted."), (OSError("full"), "OSError: full")]
)
def test_every_request_gets_a_reply(error, words, monkeypatch):
    def fail(*_):
        raise error

    monkeypatch.setattr(widgets.Artist, "answer", fail)
    assert View(live()).ask("picture") == {"refused": words, "status": 422}


def test_a_message_from_a_subshell_waits_for_the_cells_thread():
    async def cell():
        view = View(live())
        subshell = threading.Thread(target=view.send, kwargs={"edits": EDITS})
        subshell.start()
        subshell.join()
        assert view.widget.X.tolist() == POINTS
        await asyncio.sleep(0)
        assert view.widget.X.tolist() == EDITED

    asyncio.run(cell())


def test_the_films_options_carry_over():
    X, y, truth = sslviz.load("moons", points=20)
    film = sslviz.animate(
        "tsvm", X, y, truth=truth, title="a <b>", lang="zh", inside=True, steps="2:3", size=(320, 180)
    )
    view = View(film.live(theme="dark"))
    reply = view.ask("picture", edits=[["erase", 0]])
    assert reply["setup"]["shownInside"] and "步" in reply["place"]
    corner = imageio.imread(base64.b64decode(reply["image"].partition(",")[2]))[0, 0]
    assert corner.tolist() == pytest.approx(list(bytes.fromhex(THEMES["dark"].paper[1:])), abs=2)
    assert view.ask("lesson")["title"] == "a <b>" and view.ask("picture")["step"] == len(film.logs[0]) - 1
    assert "内核" in view.widget._words["busy"]
    assert View(film.live(truth=True)).ask("picture")["image"] != View(film.live()).ask("picture")["image"]


def test_what_cannot_be_live_says_why(monkeypatch):
    with pytest.raises(ValueError, match="positions cannot be edited"):
        live(positions=POINTS)
    with pytest.raises(ValueError, match="at most 3,?000 points"):
        live(X=np.arange(6002).reshape(-1, 2), y=[0, 1] + [-1] * 2999)
    with pytest.raises(ValueError, match="theme is one of"):
        sslviz.draw(theme="pink")
    with pytest.raises(TypeError, match="no keyword 'colour'"):
        sslviz.draw(colour="pink")
    for classes in ("AB", 2, ["A"], ["A", "B", "A"], ["A", "B", None]):
        with pytest.raises(ValueError, match="two or more different"):
            sslviz.draw(classes=classes)
    monkeypatch.setitem(sys.modules, "anywidget", None)
    with pytest.raises(ModuleNotFoundError, match="pip install anywidget"):
        live()

"""`animate`: runs algorithms on arrays, for a player in a notebook, a file or the window."""

import html
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal, TypedDict, Unpack

import numpy as np
from scipy import sparse

from ssl_core.algorithms.graph.given_graph import checked_weights, given_graph
from ssl_core.recording import Recording
from ssl_core.regressor import Regressor
from ssl_core.runs.running import Run, estimator_for, setup_for, start_run
from ssl_core.runs.tasks import VALUES, task_of
from ssl_core.scenes.markup import escaped
from ssl_core.scenes.scene import MOST_SETUPS, NO_FEATURES, Feature, Lesson, Scene, Setup
from ssl_core.scenes.scene_file import save_lesson
from ssl_core.scenes.space import Space, cannot_standardize, prepare
from ssl_core.scenes.target import Target
from ssl_core.scenes.units import in_even_units
from ssl_core.steps import Edges
from ssl_core.text import InputError, Text

from ..cli.console import note, progress_bar
from ..cli.setups import check_output
from ..export.formats import export, format_of
from ..live.limits import MOST_POINTS
from .cells import in_a_file
from .data import classes_of, names_of, scene_of, scene_with_target, with_edges_and_pictures
from .live.terms import Terms
from .qt import start_shared_qt
from .texts import columns_of, counts_of, with_texts

if TYPE_CHECKING:
    from ..export.film import Film
    from .live.widget import LiveWidget

_CONTROLS_HEIGHT, _LEAST_PLAYER_HEIGHT = 90, 560
_MOST_EDGES = 20_000
_NUMBERED_CLASSES = (0, 1)
_ONLY_FOR_RECORDINGS = ("size", "steps", "level", "motion", "why")
_WHEN_NOT_TRUSTED = (
    '<style>.sslviz-not-trusted { display: none }</style><p class="sslviz-not-trusted">'
    "The sslviz player shows only in a trusted notebook. Run this cell again, or trust the notebook.</p>"
)
"""A notebook that removes the player's frame also removes the style that hides this line."""


class PictureOptions(TypedDict, total=False):
    """The options of `sslviz export`."""

    size: str | tuple[int, int]
    speed: float
    steps: str | int
    level: Literal["detail", "step", "round"]
    caption: bool
    legend: bool
    motion: bool
    pseudocode: bool
    inside: bool | str
    formula: bool
    charts: bool
    why: int
    theme: Literal["light", "dark"]
    lang: Literal["en", "zh"]


class Animation:
    """Finished runs on one scene. As the last value of a notebook's cell, it is a player."""

    def __init__(self, scene: Scene, space: Space | None, terms: Terms | None, options: dict[str, Any]) -> None:
        """`space` is what the algorithms see, if not the scene's points. Only with `terms` can they be edited."""
        self._scene, self._has_positions, self._terms, self._options = scene, space is not None, terms, options
        start = time.monotonic()
        self._runs = [_run(scene, setup, space) for setup in scene.setups]
        self._seconds = time.monotonic() - start
        self._film = self._film_with({})

    @property
    def logs(self) -> list[Recording]:
        """Each algorithm's steps, as `ssl_core.record` gives them."""
        return [run.log for run in self._runs]

    def save(
        self, path: str | os.PathLike[str], *, truth: bool | None = None, **options: Unpack[PictureOptions]
    ) -> Path:
        """Write a .gif, .mp4, .webp, .png, .svg, .pdf, .pptx or .html file.

        The keywords are the options of `sslviz export`, and add to those given to `animate`.
        """
        file = Path(path).expanduser()
        _check_names("save", options)
        format_of(file)
        check_output(file, [])
        film = self._film_with({"truth": truth, **options})
        for _ in export(film, file):
            pass
        for remark in film.notes():
            note(remark)
        return file

    def live(self, *, truth: bool | None = None, **options: Unpack[PictureOptions]) -> "LiveWidget":
        """A player in which the points, labels and algorithm can be changed. Its `X` and `y` follow the changes.

        The keywords add to those given to `animate`. It needs anywidget, and a running kernel.
        """
        _check_names("live", options)
        if self._has_positions:
            raise InputError(
                "A film with positions cannot be edited, since its plot is not what the algorithm sees. "
                "Show the film itself, or leave out positions."
            )
        if self._terms is None:
            raise InputError(
                "A live player takes at most {most} points, and this film has {n}. Take a sample of them.",
                most=MOST_POINTS,
                n=len(self._scene),
            )
        chosen = self._options | {"truth": truth, **options}
        return _live(self._film.scene, self._runs, self._terms, chosen, self._seconds)

    def open(self) -> None:
        """Open the scene in the window, which is a program of its own. The notebook goes on meanwhile."""
        if self._has_positions:
            raise InputError("The window runs on the points that it draws, so it cannot open a film with positions.")
        if sys.platform == "linux" and not any(map(os.environ.get, ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM"))):
            raise InputError("There is no display for the window. The player and save() need none.")
        folder = Path(tempfile.mkdtemp(prefix="sslviz-"))
        setups = tuple(in_a_file(setup, folder) for setup in self._scene.setups)
        save_lesson(Lesson((replace(self._scene, setups=setups),)), path := folder / "notebook.json")
        # In a session of its own, the window is not closed by interrupting the notebook.
        self._window = subprocess.Popen([sys.executable, "-m", "sslviz", str(path)], start_new_session=True)

    def __repr__(self) -> str:
        titled = zip(self._film.titles, self.logs, strict=True)
        runs = ", ".join(f"{title} ({len(log)} step{'s' * (len(log) != 1)})" for title, log in titled)
        return f"<Animation of {len(self._scene)} points: {runs}>"

    def _repr_html_(self) -> str:
        """In a frame of its own, the player's styles and scripts meet neither the notebook nor another player."""
        width, height = self._film.options.size
        height = max(height + _CONTROLS_HEIGHT, _LEAST_PLAYER_HEIGHT)
        return (
            f'<div><iframe title="{html.escape(repr(self)[1:-1])}" sandbox="allow-scripts" width="100%" '
            f'height="{height}" style="box-sizing: border-box; max-width: {width}px; border: 1px solid #8884" '
            f'srcdoc="{html.escape(self._page)}"></iframe>{_WHEN_NOT_TRUSTED}</div>'
        )

    @cached_property
    def _page(self) -> str:
        from ..export.page import as_html

        return as_html(self._film)

    def _film_with(self, options: dict[str, Any]) -> "Film":
        start_shared_qt()
        from ..export.making import make_film

        options = self._options | options
        if isinstance(size := options.get("size"), tuple | list):
            options["size"] = "x".join(map(str, size))
        return make_film(Lesson((self._scene,)), self._scene, self._runs, progress_bar=progress_bar, **options)


def animate(
    algorithms: Any,
    X: Any,
    y: Any = None,
    *,
    truth: Any = None,
    positions: Any = None,
    edges: Any = None,
    pictures: Any = None,
    texts: Any = None,
    must_link: Any = None,
    cannot_link: Any = None,
    title: str = "",
    show_truth: bool = False,
    standardize: bool | None = None,
    **options: Unpack[PictureOptions],
) -> Animation:
    """Run one algorithm, or up to four side by side, and keep every step.

    Parameters
    ----------
    algorithms : an algorithm, or a list of them
        Each is a function that calls `ssl_core.show`, an estimator from `ssl_core` or scikit-learn, a name from
        `sslviz list`, or "FILE.py[:NAME]". "supervised" is the first one's counterpart, on the labels alone.
    X : array or DataFrame of shape (n_points, n_features)
        With `graph="precomputed"`, the matrix of weights.
    y : array or Series of shape (n_points,)
        Classes as numbers or names. -1, None and NaN mean unlabeled. For a regressor: values, with NaN for unlabeled.
    truth : like y
        The hidden classes, for the accuracy.
    positions : array or DataFrame of shape (n_points, 2), or a dict of places in the order of the rows
        Where to draw the points, if not at their features. A given graph needs them.
    edges : rows of two row numbers from 0 and an optional weight, a sparse matrix, or a networkx graph
        The graph methods run on them, and the plot lays them out. X may then be None.
    pictures : one for each row of X, as a path, a Pillow image or an array
        They are only shown. The algorithms see X, which may be a pretrained network's features.
    texts : one string for each row of X, or a dict or DataFrame of such columns
        They are shown with their points. If X is None, their words are counted, and two columns are two views.
    must_link, cannot_link : pairs of row numbers from 0
    title : str
    show_truth : bool
        Show the hidden classes, and cross the mistakes.
    standardize : bool, optional
        Give each numeric feature mean 0 and deviation 1. By default, that is done if their units differ widely.
    **options
        The options of `sslviz export`, such as `pseudocode=True`.
    """
    _check_names("animate", options)
    listed = _listed(algorithms)
    columns = None if texts is None else columns_of(texts)
    if X is None and columns:
        X = counts_of(columns)
    is_bare = X is None and edges is not None
    if is_bare:
        X = np.ones((len(y) if y is not None else 0, 1))
    if positions is None and sparse.issparse(X) and X.shape[0] == X.shape[1] and not columns and edges is None:
        raise _needs_positions()
    drawn = X if positions is None else list(positions.values()) if isinstance(positions, dict) else positions
    if _predict_values(listed):
        scene = scene_with_target(drawn, y, truth)
    else:
        scene = scene_of(drawn, y, truth, must_link, cannot_link)
    scene = with_edges_and_pictures(
        replace(scene, features=NO_FEATURES) if is_bare and positions is None else scene, edges, pictures
    )
    scene = with_texts(scene, columns) if columns else scene
    space = None if positions is None else _unplaced(X, scene, standardize)
    setups = _setups(listed)
    if space is None and any(estimator_for(setup).get_params().get("graph") == "precomputed" for setup in setups):
        raise _needs_positions()
    if space is None:
        scene = _in_even_units(scene, standardize)
    scene = replace(scene, setups=setups, title=escaped(title), shows_truth=show_truth)
    terms = None
    if space is None and len(scene) <= MOST_POINTS:
        classes = [] if scene.target else classes_of([y, truth], len(scene))[1] or _NUMBERED_CLASSES
        terms = Terms(None if is_bare else X, y, classes)
    return Animation(scene, space, terms, dict(options))


def draw(
    algorithms: Any = "tsvm", classes: Sequence[Any] = _NUMBERED_CLASSES, **options: Unpack[PictureOptions]
) -> "LiveWidget":
    """A live player with no points yet. Those that are drawn in it are its `X` and `y`.

    Parameters
    ----------
    algorithms : as for `animate`
        With a regressor, a labeled point's height is its value.
    classes : whole numbers or names
        An unlabeled point is -1 among numbers, and None among names.
    **options
        As for `animate`.
    """
    _check_names("draw", options)
    listed = _listed(algorithms)
    if _predict_values(listed):
        target = Target("y", np.empty(0), np.empty(0))
        scene, classes = Scene(np.empty((0, 1)), features=(Feature("x"),), target=target), ()
    else:
        scene, classes = Scene(), _checked_classes(classes)
    return _live(replace(scene, setups=_setups(listed)), [], Terms(None, None, classes), options)


def _checked_classes(classes: Any) -> list[Any]:
    listed = list(classes) if isinstance(classes, Iterable) and not isinstance(classes, str) else []
    # Beside None, -1 is a class.
    found = classes_of([[*listed, None], None], len(listed) + 1)[1]
    if len(found) < max(len(listed), 2):
        raise InputError("classes must be a list of two or more different names or whole numbers.")
    return found


def _live(scene: Scene, runs: Sequence[Run], terms: Terms, options: Mapping[str, Any], seconds: float = 0) -> Any:
    if find_spec("anywidget") is None:
        raise ModuleNotFoundError(
            "A live player needs anywidget. Run %pip install anywidget, and reload the notebook's page.",
            name="anywidget",
        )
    start_shared_qt()
    from ..export.making import make_film
    from ..live.offer import Offer
    from .live.widget import LiveWidget

    scene = replace(scene, classes=names_of(terms.classes))
    chosen = {name: value for name, value in options.items() if name not in _ONLY_FOR_RECORDINGS}
    make_film(Lesson((scene,)), scene, runs, **chosen)  # A mistyped option is told in the cell.
    language = chosen.pop("lang", "en")
    return LiveWidget(Offer(scene, language, runs, runs_own_code=True, options=chosen), terms, seconds)


def _listed(algorithms: Any) -> list[Any]:
    listed = list(algorithms) if isinstance(algorithms, list | tuple) else [algorithms]
    if not 1 <= len(listed) <= MOST_SETUPS:
        raise InputError("Give one algorithm, or a list of at most {n}.", n=MOST_SETUPS)
    return listed


def _predict_values(algorithms: list[Any]) -> bool:
    return any(
        isinstance(each, Regressor) or (isinstance(each, str) and task_of(Setup(each)) is VALUES) for each in algorithms
    )


def _needs_positions() -> InputError:
    return InputError("A given graph does not say where to draw its points. Add positions=...")


def _check_names(function: str, options: PictureOptions) -> None:
    known = PictureOptions.__annotations__
    for name in options:
        if name not in known:
            raise TypeError(f"{function}() has no keyword {name!r}. Its options are {', '.join(known)}.")


def _setups(algorithms: list[Any]) -> tuple[Setup, ...]:
    made = [None if isinstance(each, str) and each == "supervised" else setup_for(each) for each in algorithms]
    first = next(filter(None, made), Setup())
    return tuple(setup or replace(first, supervised=True) for setup in made)


def _in_even_units(scene: Scene, standardize: bool | None) -> Scene:
    scene, why = in_even_units(scene, standardize)
    if why:
        note(Text("{why} You can turn that off (standardize=False).", why=why))
    return scene


def _unplaced(X: Any, scene: Scene, standardize: bool | None) -> Space:
    """What the algorithms see, where the scene holds only the places to draw."""
    X = sparse.csr_array(X, dtype=float) if sparse.issparse(X) else np.asarray(X, dtype=float)
    if X.ndim != 2 or scene.points.shape != (X.shape[0], 2):
        raise InputError("positions must have two coordinates for each row of X.")
    if sparse.issparse(X) and standardize:
        raise cannot_standardize()
    may_be_graph = X.shape[0] == X.shape[1] and not standardize
    if not (sparse.issparse(X) or may_be_graph) and np.isfinite(X).all():
        table = Scene(X, features=tuple(Feature(str(c + 1)) for c in range(X.shape[1])))
        X = prepare(_in_even_units(table, standardize), one_hot=False).X
    return Space(X, np.zeros(X.shape[1], bool))


def _edges(X: Any) -> dict[str, Any]:
    """The user's own function cannot show a graph, so it is drawn for them wherever X is one."""
    try:
        return {Edges.mark_name: given_graph(checked_weights(X, is_square=True)).edges(_MOST_EDGES)}
    except InputError:
        return {}


def _run(scene: Scene, setup: Setup, space: Space | None) -> Run:
    run, entries = start_run(scene, setup, space)
    edges = _edges(space.X) if space and setup.is_own else {}
    for entry in entries:
        run.log.append(entry if len(run.log) else entry._replace(marks=edges | entry.marks))
    for warning in run.outcome.warnings if run.outcome else ():
        note(Text("Warning: {warning}", warning=warning), run.log.class_names)
    return run

"""The baseline for drawing: the same steps in matplotlib, with its artists reused from frame to frame."""

import numpy as np
from matplotlib.animation import FuncAnimation, PillowWriter
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.collections import LineCollection
from matplotlib.colors import to_rgb
from matplotlib.figure import Figure
from sslviz.drawing.theme import FIELD_BANDS, LIGHT

_DPI = 100
_GRID = (190, 84)  # About as many cells as sslviz samples.


class Plot:
    """For a run with two classes and two features."""

    def __init__(self, scene, log, size):
        self._log, self._points, self._contours = log, scene.points, []
        self.figure = Figure(np.divide(size, _DPI), _DPI)
        self._canvas = FigureCanvasAgg(self.figure)
        self._axes = axes = self.figure.add_axes((0.04, 0.18, 0.95, 0.75))
        low, high = scene.points.min(axis=0), scene.points.max(axis=0)
        half = 0.57 * (high - low)[1] * np.array([0.95 * size[0] / (0.75 * size[1]), 1])
        self._xs, self._ys = map(np.linspace, (low + high) / 2 - half, (low + high) / 2 + half, _GRID)
        axes.set(xlim=self._xs[[0, -1]], ylim=self._ys[[0, -1]], autoscale_on=False)
        if edges := log[-1].edges:
            axes.add_collection(LineCollection(scene.points[edges.pairs], colors=LIGHT.rule, linewidths=0.5))
        area = 60 if len(scene) < 1000 else 6
        self._classes = [
            axes.scatter([], [], area, LIGHT.class_color(label), marker, label=name, zorder=3, linewidths=0)
            for label, marker, name in ((0, "o", "A"), (1, "^", "B"), (-1, "o", "unlabeled"))
        ]
        rings = {"facecolors": "none", "zorder": 4}
        self._ring = axes.scatter([], [], 170, edgecolors=LIGHT.muted, linewidths=0.7, label="support vectors", **rings)
        axes.scatter(*scene.points[scene.labels >= 0].T, 260, edgecolors=LIGHT.ink, label="given label", **rings)
        self.figure.legend(loc="upper left", ncols=5, frameon=False)
        self._caption = self.figure.text(0.5, 0.05, "", ha="center", size=12)

    def update(self, index):
        frame = self._log[index]
        while self._contours:
            self._contours.pop().remove()
        if frame.field:
            scores = frame.field.on_grid(self._xs, self._ys)
            grid = (self._xs, self._ys, scores[..., 1] - scores[..., 0])
            bands = [[LIGHT.band_color(slot, band) for band in range(FIELD_BANDS)] for slot in (0, 1)]
            levels = np.linspace(-1, 1, 2 * FIELD_BANDS - 1)
            self._contours = [
                self._axes.contourf(*grid, levels, colors=bands[0][::-1] + bands[1], extend="both", zorder=0),
                self._axes.contour(*grid, [-1, 0, 1], colors=LIGHT.ink, linestyles=["--", "-", "--"], zorder=2),
            ]
        for label, scatter in zip((0, 1, -1), self._classes, strict=True):
            rows = frame.labels == label
            scatter.set_offsets(self._points[rows])
            scatter.set_facecolors(1 - np.outer(0.22 + 0.78 * frame.confidence[rows], 1 - _rgb(label)))
        self._ring.set_offsets(self._points[frame.ring.mask] if frame.ring else np.empty((0, 2)))
        self._caption.set_text(frame.sentence)

    def draw(self, index):
        self.update(index)
        self._canvas.draw()

    def save_gif(self, path, steps):
        FuncAnimation(self.figure, self.update, steps).save(path, PillowWriter(fps=1), dpi=_DPI)


def _rgb(label):
    return np.array(to_rgb(LIGHT.class_color(label)))

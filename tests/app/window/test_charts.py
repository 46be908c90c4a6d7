import re

import pytest
from PySide6.QtCore import QPointF
from PySide6.QtGui import QImage, QPainter
from sslviz.drawing.theme import LIGHT
from sslviz.panels.chart_view import ChartView

from ssl_core.teaching.run_panes import Series
from ssl_core.text import Text


@pytest.mark.parametrize("values", [(0, 1), (0, 199_993), (-750_000, -740_000), (-1234.56, -1234.51), (0, 3e-9)])
def test_every_tick_of_a_chart_has_its_label(qtbot, values):
    qtbot.addWidget(chart := ChartView(LIGHT))
    chart.resize(320, 220)
    chart.show()
    chart.show_curves("Objective", [Series(Text(""), (0, 1), values)], 2, False)
    chart.plot.getPlotItem().layout.activate()
    image = QImage(1, 1, QImage.Format.Format_RGB32)
    with QPainter(image) as painter:
        _, ticks, labels = chart.plot.getAxis("left").generateDrawSpecs(painter)
    assert len(labels) == len(ticks) >= 3


@pytest.mark.parametrize("count", [5, 8])
def test_each_of_many_curves_is_drawn_in_its_own_color_and_named_within_the_width(qtbot, count):
    qtbot.addWidget(chart := ChartView(LIGHT))
    chart.resize(320, 320)
    chart.show()
    chart.show_curves("Losses", [Series(Text("part {n}", n=n), (0, 9), (n, n)) for n in range(count)], 10, False)
    chart.show_step(0)
    qtbot.wait(20)
    image, box = chart.plot.grab().toImage(), chart.plot.getViewBox()
    places = [chart.plot.mapFromScene(box.mapViewToScene(QPointF(5, n))) for n in range(count)]
    named = re.findall(r'color: (#\w+)">part', chart.heading.text())
    assert len(set(named)) == count
    for place, color in zip(places, named, strict=True):
        assert color in {image.pixelColor(place.x(), place.y() + shift).name() for shift in (-1, 0, 1)}
    assert chart.heading.sizeHint().width() <= chart.heading.width()

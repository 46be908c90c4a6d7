"""A layer that is kept gives the figures that drawing it again would give."""

from PySide6.QtCore import QRectF
from sslviz.drawing.layers import draw_layer
from sslviz.drawing.pens import fill
from sslviz.export.page.vectors import Vectors

BOX = QRectF(0, 0, 40, 40)


def test_a_layer_is_painted_once_for_each_key_place_and_clip(qapp):
    vectors, painted = Vectors(), []

    def figures(width, shift, clip, is_layer):
        def paint(painter):
            painted.append(is_layer)
            fill(painter, "red")
            painter.drawRect(QRectF(1, 1, width, 9))

        def picture(painter):
            painter.translate(shift, 0)
            painter.setClipRect(QRectF(0, 0, clip, 40))
            painter.fillRect(BOX, "blue")
            draw_layer(painter, "bar", BOX, width, paint) if is_layer else paint(painter)
            painter.fillRect(QRectF(0, 0, 3, 3), "green")

        return vectors.record((50, 50), picture)

    cases = [(5, 0, 40), (8, 0, 40), (5, 2, 40), (5, 0, 4)]
    for case in cases * 2:
        assert figures(*case, is_layer=True) == figures(*case, is_layer=False)
    assert sum(painted) == len(cases)

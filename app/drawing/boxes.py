"""Cuts strips from a box."""

from PySide6.QtCore import QRectF


def cut_top(free: QRectF, height: float) -> QRectF:
    """Take a strip from `free`, which shrinks."""
    free.setTop(free.top() + height)
    return QRectF(free.left(), free.top() - height, free.width(), height)


def cut_bottom(free: QRectF, height: float) -> QRectF:
    free.setBottom(free.bottom() - height)
    return QRectF(free.left(), free.bottom(), free.width(), height)


def cut_left(free: QRectF, width: float) -> QRectF:
    free.setLeft(free.left() + width)
    return QRectF(free.left() - width, free.top(), width, free.height())


def cut_right(free: QRectF, width: float) -> QRectF:
    free.setRight(free.right() - width)
    return QRectF(free.right(), free.top(), width, free.height())

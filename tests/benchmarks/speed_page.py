"""The size of every example's web page in Chinese, alone and with each inside view."""

import os
import sys

from ssl_core.algorithms import catalog
from tests.benchmarks.timing import Row

MOST_BYTES = 1_000_000


def rows(names=()):
    os.environ["QT_QPA_PLATFORM"] = "offscreen"
    from PySide6.QtGui import QGuiApplication
    from sslviz.drawing.look import Look
    from sslviz.export.page import as_html

    from tests.app.films import example_film

    _application = QGuiApplication([])
    for name in names or catalog.algorithms():
        views = [view.name for view in catalog.algorithm(name).inside]
        films = {view: example_film(name, language="zh", look=Look(inside=view)) for view in [None, *views]}
        sizes = {view: len(as_html(film).encode()) for view, film in films.items()}
        alone = sizes.pop(None)
        inside = ", ".join(f"with `{view}` {size / 1000:.0f} KB" for view, size in sizes.items())
        met = max([alone, *sizes.values()]) < MOST_BYTES
        yield Row(f"Web page of `{name}`", f"{alone / 1000:.0f} KB", "", inside, "under 1 MB", met)


if __name__ == "__main__":
    for row in rows(sys.argv[1:]):
        print(row.work, row.ours, row.result, flush=True)

"""From a table of texts to a run and a picture, with ten times the documents."""

import time

from ssl_core.runs.running import run_to_end
from ssl_core.scenes.scene import Setup
from ssl_core.scenes.space import plane_of
from ssl_core.scenes.sparse_layout import improving_layouts
from ssl_core.tables.importing import to_scene
from ssl_core.tables.reading import table_from_text
from tests.benchmarks.timing import Row, duration, traced_megabytes
from tests.made_up_texts import made_up

FEW, MANY, MOST_GROWTH = 6_000, 60_000, 13


def _cost(work):
    start = time.process_time()
    work()
    return time.process_time() - start, traced_megabytes(work)


def _costs(n):
    cells, truth = made_up(n, own_words=2000, length=15)
    text = "".join(f"{label}\t{cell}\n" for label, cell in zip(truth, cells, strict=True))
    scene = to_scene(table_from_text(text)).scene.with_labels_kept(50)
    scene = scene.with_setup(Setup("naive-bayes", {"max_iter": 10, "tol": 0}))
    return {
        "reading and counting": _cost(lambda: to_scene(table_from_text(text))),
        "ten rounds of EM, recorded": _cost(lambda: run_to_end(scene)),
        "the first picture's places": _cost(lambda: plane_of(scene)),
        "the first t-SNE layout": _cost(lambda: next(improving_layouts(scene))),
    }


def rows():
    _costs(20)  # Imports are no part of the work.
    few, many = _costs(FEW), _costs(MANY)
    for work, (seconds, memory) in many.items():
        times = seconds / few[work][0], memory / few[work][1]
        yield Row(
            f"{MANY:,} texts: {work}",
            f"{duration(seconds)}, {memory:.0f} MB",
            f"{duration(few[work][0])}, {few[work][1]:.1f} MB at {FEW:,}",
            "time × {:.1f}, memory × {:.1f}".format(*times),
            f"about × 10, at most × {MOST_GROWTH}",
            max(times) <= MOST_GROWTH,
        )

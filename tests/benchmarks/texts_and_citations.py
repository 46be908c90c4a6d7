"""Two public sets that the project does not hold: `python -m tests.benchmarks.texts_and_citations FOLDER`.

FOLDER has SMSSpamCollection, cora.svm (LIBSVM) and cora.edges (two row numbers from 0 a line).
"""

import argparse
from pathlib import Path

import numpy as np

from ssl_core.runs.running import run_to_end
from ssl_core.scenes.scene import Setup
from ssl_core.tables.graph_files import with_edges
from ssl_core.tables.importing import to_scene
from ssl_core.tables.reading import read_table

SEEDS = range(20)


def report(title, scene, algorithm, per_class):
    """Each seed draws the labels that `sslviz run --labeled K --seed S` does."""
    cells = []
    for setup in (Setup(algorithm, supervised=True), Setup(algorithm)):
        splits = [scene.with_labels_kept(per_class, seed) for seed in SEEDS]
        scores = [(run_to_end(s, setup).log[-1].labels == s.truth)[s.labels < 0].mean() for s in splits]
        cells.append(f"{np.mean(scores):.1%} ± {100 * np.std(scores, ddof=1):.1f} (least {min(scores):.1%})")
    print(f"| {title} | `{algorithm}` | {per_class} | {' | '.join(cells)} |", flush=True)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    folder = parser.parse_args().folder
    print("| Data | Algorithm | Labels a class | Labels only | With unlabeled |\n" + "|---" * 5 + "|")
    report("SMS", to_scene(read_table(folder / "SMSSpamCollection")).scene, "naive-bayes", 5)
    report("Cora", with_edges(to_scene(read_table(folder / "cora.svm")).scene, folder / "cora.edges")[0], "gcn", 20)


if __name__ == "__main__":
    main()

"""Thirty TSVMs marked as a class, with their table and pages, beside thirty single checks."""

import json
import subprocess
import sys
import tempfile
from functools import partial
from pathlib import Path

from tests.benchmarks.timing import Row, best_of, duration

TSVM = """import numpy as np
from sklearn.svm import SVC

def tsvm(X_l, y_l, X_u, C_l=1.0, C_u={first}):
    y_u = SVC(kernel="linear", C=C_l).fit(X_l, y_l).predict(X_u)
    X = np.vstack([X_l, X_u])
    while C_u < C_l:
        costs = np.r_[np.full(len(X_l), C_l), np.full(len(X_u), C_u)]
        for _ in range(50):
            svm = SVC(kernel="linear").fit(X, np.r_[y_l, y_u], sample_weight=costs)
            xi = np.maximum(0, 1 - y_u * svm.decision_function(X_u))
            i, j = np.argmax(xi * (y_u > 0)), np.argmax(xi * (y_u < 0))
            if not (y_u[i] > y_u[j] and xi[i] > 0 and xi[j] > 0 and xi[i] + xi[j] > 2):
                break
            y_u[i], y_u[j] = -y_u[i], -y_u[j]
        C_u = min(2 * C_u, C_l)
    return y_u
"""
SLIPS = [(", sample_weight=costs", ""), ("> 2)", "> 3)"), ("-y_u[i], -y_u[j]", "-y_u[i], y_u[j]")]


def write_class(folder):
    """Every third has a slip."""
    for number in range(30):
        code = TSVM.format(first=(0.001, 0.01)[number % 2])
        code = code.replace(*SLIPS[number // 3 % 3]) if number % 3 == 0 else code
        (folder / f"student{number:02}.py").write_text(code, encoding="utf-8")


def _check(*words):
    command = [sys.executable, "-m", "sslviz", "check", *words, "--against", "tsvm", "--json"]
    return json.loads(subprocess.run(command, capture_output=True).stdout)


def rows():
    with tempfile.TemporaryDirectory() as name:
        write_class(folder := Path(name))
        together, marks = best_of(1, partial(_check, folder, "-o", folder / "marks.csv"))
        apart, singles = best_of(1, lambda: [_check(file) for file in sorted(folder.glob("*.py"))])
    are_alike = [(each["ok"], each["agree"]) for each in marks] == [(each["ok"], each["agree"]) for each in singles]
    yield Row(
        "`sslviz check` on a folder of 30 TSVMs, with the table and pages",
        duration(together),
        f"{duration(apart)}, 30 single checks",
        f"{together / apart:.0%} of the time, with {'the same' if are_alike else 'OTHER'} verdicts",
        "60% on two cores",
        together < 0.6 * apart and are_alike,
    )

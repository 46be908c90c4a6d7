"""Run an algorithm and print what it found."""

import argparse
import json
from collections import Counter
from pathlib import Path
from typing import Any

import numpy as np

from ssl_core.params import brief
from ssl_core.runs.running import Run
from ssl_core.runs.tasks import ACCURACY, SQUARED_ERROR
from ssl_core.scenes.files import replacing
from ssl_core.tables.writing import write_results
from ssl_core.text import InputError, Text

from . import source
from .console import note
from .setups import add_setup_options, check_output, check_setups, chosen_setups, run_with_progress


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("source", metavar="SOURCE", help=source.SOURCE_HELP)
    add_setup_options(parser, "the algorithm (default: the scene's own)")
    parser.add_argument("--json", action="store_true", help="print one JSON object, with every point's label")
    parser.add_argument("--events", type=Path, metavar="FILE.jsonl", help="write the steps, one JSON object a line")
    parser.add_argument("-o", "--output", type=Path, metavar="FILE.csv", help="write labels and confidences")
    source.add_source_options(parser)


def main(args: argparse.Namespace) -> None:
    if len(args.algorithm) > 1:
        raise InputError("'run' takes one algorithm. To compare several, use 'export' or 'evaluate'.")
    if args.output and args.output.suffix.lower() != ".csv":
        raise InputError("'run' writes its results as CSV, so end the name with .csv. For pictures, use 'export'.")
    for path in filter(None, (args.events, args.output)):
        check_output(path, [args.source, *filter(None, [args.edges])])
    check_setups(args.algorithm, args.set)
    lesson, index = source.load(args.source, args, *(name.partition(":")[0] for name in args.algorithm))
    scene = lesson.scenes[index]
    if not len(scene) and (pages := [number for number, page in enumerate(lesson.scenes, start=1) if len(page)]):
        raise InputError("Page {n} has no points. Choose with --scene one that has: {pages}.", n=index + 1, pages=pages)
    run = run_with_progress(scene, chosen_setups(scene, args.algorithm, args.set)[0])
    assert run.outcome is not None
    if args.links and "links" not in run.log.guide.inputs:
        note(Text("Warning: {name} does not use links.", name=run.log.guide.name))
    if args.edges and "edges" not in run.log.guide.inputs:
        note(Text("Warning: {name} does not use the edges.", name=run.log.guide.name))
    if args.events:
        _write_events(run, args.events)
    if args.output:
        write_results(scene, run, args.output)
    summary = {
        "algorithm": run.log.guide.name,
        "params": run.setup.params,
        "chosen": run.outcome.chosen,
        "n_points": len(scene),
        "n_features": len(scene.features) * (not scene.is_bare_graph),
        "n_labeled": int(scene.is_labeled.sum()),
        "standardized": scene.standardize or run.setup.standardize,
        "steps": len(run.log),
        "converged": run.outcome.converged,
        "warnings": [warning.render(class_names=run.log.class_names) for warning in run.outcome.warnings],
    }
    last = run.log[-1]
    if scene.target is None:
        summary |= {"accuracy": last.metrics.get(ACCURACY), "labels": run.final_labels()}
    else:
        summary |= {
            "squared_error": last.metrics.get(SQUARED_ERROR),
            "supervised_squared_error": run.log[0].metrics.get(SQUARED_ERROR),
            "values": last.predictions.values.tolist(),
        }
    print(json.dumps(summary) if args.json else _report(summary, run))


def _report(summary: dict[str, Any], run: Run) -> str:
    lines = [
        "{algorithm}: {n_points} points, {n_features} feature{s}, {n_labeled} labeled, {steps} steps".format(
            **summary, s="s" * (summary["n_features"] != 1)
        )
        + (", standardized" if summary["standardized"] else "")
        + ("" if summary["converged"] else ", not converged"),
        run.log[-1].sentence,
    ]
    if chosen := summary["chosen"]:
        lines.insert(1, "Chosen from the data: " + ", ".join(f"{key}={brief(chosen[key])}" for key in chosen))
    if "values" in summary:
        errors = "{squared_error:.4g}; with the labels alone: {supervised_squared_error:.4g}"
        if summary["squared_error"] is not None:
            lines.append("Mean squared error on the unlabeled points: " + errors.format(**summary))
        return "\n".join(lines)
    counts = sorted(Counter(summary["labels"]).items())
    lines += [
        "Points per class: " + ", ".join(f"{name or 'undecided'}: {count}" for name, count in counts)
        if run.log.class_names
        else "Points per cluster: " + ", ".join(str(count) for _, count in counts),
    ]
    if summary["accuracy"] is not None:
        lines.append(f"Accuracy on the unlabeled points: {summary['accuracy']:.4f}")
    return "\n".join(lines)


def _write_events(run: Run, path: Path) -> None:
    previous = np.full(len(run.log.given), -1)
    with replacing(path) as scratch, scratch.open("w", encoding="utf-8") as file:
        for frame in run.log:
            changed = np.flatnonzero(frame.labels != previous)
            event = {
                "step": frame.index + 1,
                "key": frame.key,
                "level": frame.level.name.lower(),
                "lines": frame.lines,
                "sentence": frame.sentence,
                "values": frame.say,
                "metrics": frame.metrics,
                "focus": frame.focus.points if frame.focus else [],
                "changed": np.column_stack([changed, frame.labels[changed]]),
            } | ({} if frame.index else {"classes": run.log.class_names})
            plain = json.dumps(event, default=lambda v: v.tolist() if hasattr(v, "tolist") else str(v))
            file.write(plain + "\n")
            previous = frame.labels

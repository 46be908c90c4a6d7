"""Checks each submission in its own process and scratch folder. That guards against accidents, and is no sandbox."""

import os
import random
import re
import shutil
import sys
import tempfile
from collections.abc import Generator, Sequence
from concurrent.futures import ThreadPoolExecutor, as_completed
from contextlib import closing, suppress
from dataclasses import dataclass, replace
from pathlib import Path
from threading import Event

import numpy as np

from ssl_core.checking.guard import Stopped, check_in, messages
from ssl_core.checking.homework.submissions import MOST_MEGABYTES, Submission, safe_name
from ssl_core.checking.verdict import Verdict
from ssl_core.jobs.process import Process
from ssl_core.own.description import Description
from ssl_core.own.files import approved
from ssl_core.runs.running import Run, start_run
from ssl_core.scenes.scene import Scene, Setup
from ssl_core.text import InputError, Text

_LARGEST_WRITTEN = 200 * 10**6


@dataclass(frozen=True)
class Marked:
    submission: Submission
    outcome: Verdict | Text
    """Or why it could not be checked."""
    code: str = ""
    """What was run, so that a line's number can be looked up."""
    run: Run | None = None
    """The student's, on the scene where they part."""


def mark_all(
    submissions: Sequence[Submission], against: str, scratch: Path, with_runs: bool
) -> Generator[tuple[int, Marked]]:
    """Each with its place in `submissions`, as it is done. Closing the generator ends the processes."""
    from joblib import cpu_count

    is_over = Event()
    with ThreadPoolExecutor(cpu_count()) as pool:
        try:
            jobs = [pool.submit(_mark, each, against, scratch, with_runs, is_over) for each in submissions]
            for job in as_completed(jobs):
                yield jobs.index(job), job.result()
        finally:
            is_over.set()
            pool.shutdown(cancel_futures=True)


def _mark(submission: Submission, against: str, scratch: Path, with_runs: bool, is_over: Event) -> Marked:
    if submission.problem:
        return Marked(submission, submission.problem)
    code = ""
    with (
        tempfile.TemporaryDirectory(dir=scratch, ignore_cleanup_errors=True) as folder,
        closing(Process(warm=f"{__package__}.warm")) as process,
    ):
        try:
            process.submit(_move_in, submission, against, Path(folder))
            *_, mine = messages(process, is_over)
            code = mine.code
            verdict = check_in(process, mine, against, is_over, forgives_demos=True)
        except InputError as error:
            return Marked(submission, error.text, code)
        except Stopped as error:
            return Marked(submission, error.why, code)
        except Exception as error:  # Whatever one submission brings about, the others are marked.
            return Marked(submission, Text("{kind}: {why}", kind=type(error).__name__, why=str(error)[:300]), code)
        if submission.path.suffix.lower() == ".ipynb":
            remark = Text("Of the notebook only the definitions were run, and lines are counted within those.")
            verdict = replace(verdict, mine=submission.path.name, remarks=(*verdict.remarks, remark))
        run = None
        if with_runs and verdict.smallest:
            with suppress(Exception):  # The page then shows the book's run alone.
                process.submit(_their_run, without_truth(verdict.smallest.scene))
                *_, run = messages(process, is_over)
        return Marked(submission, verdict, code, run)


def _move_in(submission: Submission, against: str, folder: Path) -> Setup:
    """Runs in the submission's process. What the code then writes, it writes among copies."""
    from ssl_core.checking.homework.notebooks import script_of

    os.chdir(folder)
    tempfile.tempdir = os.environ["TMPDIR"] = str(folder)
    source, copy = submission.path, folder / f"{safe_name(Path(submission.file).stem)}.py"
    if source.suffix.lower() == ".ipynb":
        copy.write_text(script_of(source, against), encoding="utf-8")
    else:
        shutil.copyfile(source, copy)
    _copy_what_it_names(copy, source.parent)
    if sys.platform != "win32":
        import resource

        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
        with suppress(ValueError):  # The limit is lower already.
            resource.setrlimit(resource.RLIMIT_FSIZE, (_LARGEST_WRITTEN, _LARGEST_WRITTEN))
    return approved(Setup(":".join(filter(None, (copy.name, submission.name))), folder=str(folder)))


def imported_by(code: str) -> set[str]:
    return set(re.findall(r"\w+", " ".join(re.findall(r"(?m)^[ \t]*(?:import|from) +(.+?)(?: import\b|$)", code))))


def _copy_what_it_names(script: Path, home: Path) -> None:
    """The modules, packages and data files beside it that it needs, and theirs."""
    code = script.read_text("utf-8", "replace")
    imported = imported_by(code)
    for source in home.iterdir():
        is_module = source.stem in imported and (source.suffix == ".py" or source.is_dir())
        if (copy := script.with_name(source.name)).exists():
            continue
        if is_module and source.is_dir():
            shutil.copytree(source, copy, symlinks=True)
        elif (is_module or source.name in code) and source.is_file() and source.stat().st_size <= MOST_MEGABYTES * 1e6:
            shutil.copyfile(source, copy)
            if is_module:
                _copy_what_it_names(copy, home)


def without_truth(scene: Scene) -> Scene:
    """The book is the measure here. An accuracy would only confuse, since a wrong run may have the higher one."""
    return replace(scene, truth=scene.labels)


def _their_run(scene: Scene) -> Run | None:
    """As far as it gets."""
    from ssl_core.checking.time_limit import time_limit

    random.seed(0)  # As in the check, so that it is the same run.
    np.random.seed(0)
    run, entries = start_run(scene, scene.setups[0])
    with suppress(Exception), time_limit():
        for entry in entries:
            run.log.append(entry)
    if not isinstance(run.log.algorithm, Description):  # The student's class stays in this process.
        run.log.algorithm = Description(run.log.guide, {})
    return run if len(run.log) else None

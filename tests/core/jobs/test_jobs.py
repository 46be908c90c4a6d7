"""Jobs in other processes. A job is defined inside its test, as it would be in a notebook."""

import multiprocessing
import os
import subprocess
import sys
import time
from contextlib import closing

import pytest

from ssl_core.jobs.parallel import in_parallel
from ssl_core.jobs.process import Lost, Process, Silent
from ssl_core.jobs.serving import News, Result, is_asked_to_stop, tell
from ssl_core.text import InputError
from tests.phrases import ROOT

SCRIPT_WITHOUT_A_GUARD = """
from ssl_core.jobs.parallel import in_parallel
print("began")
def double(n):
    return 2 * n
print(*in_parallel(double, [(1,), (2,), (3,)], 2))
"""
PARENT_OF_AN_ENDLESS_JOB = """
import os, subprocess, sys
from ssl_core.jobs.process import Process
from ssl_core.jobs.serving import tell
def endless():
    subprocess.Popen([sys.executable, "-c", "import time; time.sleep(100)"], stdout=sys.stdout)
    tell("running")
    while True:
        pass
process = Process()
process.submit(endless)
print(process.receive().value, flush=True)
{ending}
"""


@pytest.fixture
def process():
    with closing(Process()) as process:
        yield process


def output_of(folder, script):
    """It ends only once every process that shares the script's output has ended."""
    (folder / "script.py").write_text(script)
    environment = {**os.environ, "PYTHONPATH": str(ROOT)}
    done = subprocess.run([sys.executable, folder / "script.py"], env=environment, capture_output=True, timeout=60)
    assert not done.stderr
    return done.stdout.decode().splitlines()


def test_a_job_tells_its_progress_and_a_function_given_again_remembers(process):
    seen = []

    def remember(word):
        seen.append(word)
        tell(len(seen))
        return seen

    heard = []
    for word in "ab":
        process.submit(remember, word)
        result = process.result(heard.append)
    assert (heard, result, seen) == ([1, 2], ["a", "b"], [])


def test_an_error_crosses_with_its_traceback_and_the_process_goes_on(process):
    def refuse():
        raise InputError("Choose at least one algorithm.")

    def fail_oddly():
        raise ValueError(lambda: "cannot be pickled")

    process.submit(refuse)
    with pytest.raises(InputError, match="(?s)at least one algorithm.*in refuse"):
        process.result()
    process.submit(fail_oddly)
    with pytest.raises(RuntimeError, match="ValueError"):
        process.result()
    process.submit(os.getpid)
    assert process.result() == process.child.pid != os.getpid()


def test_a_job_stops_when_asked_and_a_late_request_does_not_stop_the_next(process):
    def until_asked():
        tell("begun")
        while not is_asked_to_stop():
            time.sleep(0.001)
        return "stopped"

    process.submit(until_asked)
    assert process.receive() == News("begun")
    process.ask_to_stop()
    assert process.receive() == Result("stopped")
    process.ask_to_stop()
    process.submit(is_asked_to_stop)
    assert process.result() is False


def test_a_stuck_job_is_silent_until_its_process_is_closed(process):
    process.submit(time.sleep, 600)
    with pytest.raises(Silent):
        process.receive(0.01)
    process.close()
    with pytest.raises(Lost):
        process.receive()


def test_a_process_that_ends_before_it_has_started_up_is_not_waited_for(process):
    process.child.kill()
    process.submit(len, bytes(10**6))  # More than a pipe holds.
    with pytest.raises(Lost):
        process.receive()


def test_parallel_results_keep_their_order_and_no_process_is_left(tmp_path):
    def first_waits_for_last(number):
        (tmp_path / str(number)).touch()
        while number == 0 and not (tmp_path / "4").exists():
            time.sleep(0.001)
        return number

    before = set(multiprocessing.active_children())
    assert list(in_parallel(first_waits_for_last, [(n,) for n in range(5)], 2)) == [0, 1, 2, 3, 4]
    with closing(in_parallel(time.sleep, [(0,), (600,)], 2)) as results:
        next(results)
    with pytest.raises(Lost):
        list(in_parallel(os._exit, [(1,)], 2))
    assert set(multiprocessing.active_children()) <= before


def test_a_pools_worker_does_the_calls_itself(process):
    process.submit(lambda: list(in_parallel(os.getpid, [(), ()], 2)))
    assert process.result() == [process.child.pid] * 2


def test_a_script_needs_no_guard(tmp_path):
    assert output_of(tmp_path, SCRIPT_WITHOUT_A_GUARD) == ["began", "2 4 6"]


@pytest.mark.parametrize("ending", ["process.close()", "os._exit(0)"], ids=["closed", "parent dies"])
def test_an_endless_job_ends_with_all_that_it_started(tmp_path, ending):
    assert output_of(tmp_path, PARENT_OF_AN_ENDLESS_JOB.format(ending=ending)) == ["running"]

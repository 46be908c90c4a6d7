"""Many calls of one function, shared among several processes."""

import multiprocessing
from collections.abc import Callable, Generator, Iterable
from contextlib import ExitStack, closing
from itertools import count, starmap
from multiprocessing.connection import wait
from typing import Any

from ssl_core.jobs.process import Process

_MOST_PROCESSES = 60
"""Windows cannot wait for more pipes at once."""


def in_parallel(function: Callable[..., Any], calls: Iterable[tuple[Any, ...]], n_processes: int) -> Generator[Any]:
    """The results, in the order of `calls`. Closing the generator ends the processes."""
    # A worker of multiprocessing's or joblib's own pool cannot start a process.
    is_in_pool = multiprocessing.current_process().daemon or multiprocessing.get_start_method(True) == "loky"
    if n_processes <= 1 or is_in_pool:
        yield from starmap(function, calls)
        return
    waiting, results = enumerate(calls), {}
    busy: dict[Any, tuple[Process, int]] = {}
    with ExitStack() as stack:
        idle = [stack.enter_context(closing(Process())) for _ in range(min(n_processes, _MOST_PROCESSES))]
        for turn in count():
            while turn not in results:
                while idle and (call := next(waiting, None)):
                    process, (number, arguments) = idle.pop(), call
                    process.submit(function, *arguments)
                    busy[process.pipe] = process, number
                if not busy:
                    return
                for process, number in map(busy.pop, wait(list(busy))):
                    results[number] = process.result()
                    idle.append(process)
            yield results.pop(turn)

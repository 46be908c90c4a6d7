"""Notes and progress on stderr."""

import sys
from typing import Any

from ssl_core.text import Text

from ..i18n import say
from .signals import raise_if_stopped


def note(text: Text, class_names: tuple[str, ...] = ()) -> None:
    print(say(text, class_names), file=sys.stderr)


def progress_bar(description: str, **options: Any) -> Any:
    """It shows only on a terminal, and only once the work has taken a moment. Each update heeds a request to stop."""
    from tqdm import tqdm

    class StoppableBar(tqdm):
        monitor_interval = 0  # Otherwise each bar leaves a thread behind.

        def update(self, n: float | None = 1) -> bool | None:
            raise_if_stopped()
            return super().update(n)

    return StoppableBar(desc=description, disable=None, leave=False, delay=0.5, **options)

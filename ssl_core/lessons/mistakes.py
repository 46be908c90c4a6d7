"""What is wrong in a lesson's text, and on which line."""

from typing import NamedTuple

from ssl_core.text import Text


class Mistake(NamedTuple):
    line: int
    """Counted from 0."""
    why: Text
    is_remark: bool = False
    """It only tells how a data file was read."""

    def told(self, file: str) -> Text:
        return Text("{file}:{line}: {why}", file=file, line=str(self.line + 1), why=self.why)


class Unreadable(Exception):
    """A mistake that spoils a whole block. Its line is counted within the block."""

    def __init__(self, line: int, why: Text) -> None:
        self.mistake = Mistake(line, why)

"""Errors as words for the user."""

from ssl_core.text import InputError, Text

EXPECTED = (InputError, OSError, MemoryError)
"""What bad input or the machine can cause. Any other error, a bare ValueError too, is a fault in sslviz."""


def message_for(error: BaseException) -> Text:
    if isinstance(error, InputError):
        return error.text
    if isinstance(error, OSError) and error.filename:
        return Text("{file}: {why}.", file=str(error.filename), why=error.strerror)
    if isinstance(error, MemoryError):
        return Text("There is not enough memory for this. Try fewer points.")
    if isinstance(error, OSError):
        return Text("{name}", name=str(error))
    return Text("Something went wrong inside sslviz: {kind}: {why}", kind=type(error).__name__, why=str(error))

from ssl_core.runs.tasks import SQUARED_ERROR as SQUARED_ERROR  # noqa: PLC0414

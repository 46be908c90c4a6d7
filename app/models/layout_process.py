"""t-SNE in a process of its own, which never imports Qt and can be ended at any time."""

import os
from multiprocessing.connection import Connection

from ssl_core.scenes.neighbor_layout import neighbor_layout

from ..messages import message_for


def serve_layout(window: Connection) -> None:
    """Receives a scene. Answers with its layout, or with why there is none."""
    from threadpoolctl import threadpool_limits

    scene = window.recv()
    try:
        with threadpool_limits(max((os.cpu_count() or 1) - 1, 1)):  # One core is left for drawing.
            answer = neighbor_layout(scene)
    except Exception as error:
        window.send(message_for(error))
    else:
        window.send(answer)

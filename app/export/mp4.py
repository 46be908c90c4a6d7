"""H.264 video, through imageio and its optional ffmpeg."""

import errno
from collections.abc import Iterator
from pathlib import Path

import imageio.v2 as imageio
import numpy as np

from ..i18n import tr
from .film import Film, rgb_of

_FRAME_MS = 40
# Without the tags, players guess the color space from the size, and the class colors shift.
# Newer versions of ffmpeg take two of them from the frames, and older ones from the options.
_OUTPUT = "-crf 20 -preset veryfast -movflags +faststart"
_OUTPUT += " -vf scale=out_color_matrix=bt709,setparams=color_primaries=bt709:color_trc=bt709"
_OUTPUT += " -colorspace bt709 -color_primaries bt709 -color_trc bt709"


def write(film: Film, path: Path) -> Iterator[float]:
    width, height = film.options.size
    to_even_size = ((0, height % 2), (0, width % 2), (0, 0))  # H.264 takes no other.
    settings = {"quality": None, "macro_block_size": 2, "ffmpeg_log_level": "quiet", "output_params": _OUTPUT.split()}
    elapsed = written = 0
    try:
        with imageio.get_writer(path, "FFMPEG", fps=1000 / _FRAME_MS, **settings) as video:  # type: ignore[arg-type]
            for image, milliseconds, done in film.frames(_FRAME_MS):
                pixels = np.pad(rgb_of(image), to_even_size, mode="edge")
                elapsed += milliseconds
                while written * _FRAME_MS < elapsed:
                    video.append_data(pixels)
                    written += 1
                    yield done
        # imageio does not report a failure of ffmpeg at the end, but then the file cannot be opened.
        imageio.get_reader(path, "FFMPEG").close()
    except OSError as error:
        raise OSError(errno.EIO, tr("The video encoder stopped. The disk may be full")) from error

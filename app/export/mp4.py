"""H.264 video, through imageio's optional ffmpeg."""

import errno
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path

import imageio.v2 as imageio
import imageio_ffmpeg
from PIL import Image
from PySide6.QtGui import QImage

from ..i18n import tr
from .film import Film

_FRAME_MS = 40
# Without the tags, players guess the color space from the size, and the class colors shift.
_INPUT = "-color_range tv -colorspace bt709 -color_primaries bt709 -color_trc bt709"
_OUTPUT = f"-crf 20 -preset veryfast -movflags +faststart {_INPUT}"
_TO_BT709 = (0.18259, 0.61423, 0.06201, 16, -0.10064, -0.33857, 0.43922, 128, 0.43922, -0.39894, -0.04027, 128)
"""Red, green and blue to Y, Cb and Cr, in the limited range of video."""


def write(film: Film, path: Path) -> Iterator[float]:
    width, height = (side + side % 2 for side in film.options.size)  # H.264 takes only even sizes.
    video = imageio_ffmpeg.write_frames(
        str(path),
        (width, height),
        pix_fmt_in="yuv420p",
        fps=1000 / _FRAME_MS,
        quality=None,
        codec="libx264",
        macro_block_size=2,
        ffmpeg_log_level="quiet",
        input_params=_INPUT.split(),
        output_params=_OUTPUT.split(),
    )
    elapsed = written = 0
    try:
        with closing(video):
            next(video)
            for image, milliseconds, done in film.frames(_FRAME_MS):
                planes = _planes(image, width, height)
                elapsed += milliseconds
                while written * _FRAME_MS < elapsed:
                    video.send(planes)
                    written += 1
                    yield done
        # imageio does not report a failure of ffmpeg at the end, but then the file cannot be opened.
        imageio.get_reader(path, "FFMPEG").close()
    except OSError as error:
        raise OSError(errno.EIO, tr("The video encoder stopped. The disk may be full")) from error


def _planes(image: QImage, width: int, height: int) -> bytes:
    """Most frames repeat the one before, so a picture is converted once here, and not by ffmpeg for each frame."""
    rgb = Image.frombytes("RGB", (image.width(), image.height()), bytes(image.constBits()), "raw", "BGRX")
    if rgb.size != (width, height):
        even = rgb.resize((width, height), Image.Resampling.NEAREST)  # This supplies the added row or column.
        even.paste(rgb)
        rgb = even
    light, *colors = rgb.convert("RGB", _TO_BT709).split()
    return light.tobytes() + b"".join(color.reduce(2).tobytes() for color in colors)

"""H.264 video, through imageio's optional ffmpeg.

The video's clock ticks 25 times a second. While a picture stands still, most ticks get no frame of their own.
"""

import errno
import re
from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from itertools import accumulate, chain, pairwise
from math import ceil
from pathlib import Path

import imageio.v2 as imageio
import imageio_ffmpeg
import numpy as np
from PIL import Image

from ssl_core.arrays import Ints

from ..i18n import tr
from .film import Film, pixels_of

_TICKS_A_SECOND = 25
_TICK_MS = 1000 // _TICKS_A_SECOND
_MOST_WAITING = 8
_MOST_GAPS = 1000  # Each takes about 22 letters of ffmpeg's command line, and Windows allows 32,767.
# Without the tags, players guess the color space from the size, and the class colors shift.
_TAGS = "-color_range tv -colorspace bt709 -color_primaries bt709 -color_trc bt709"
# Without B-frames, the frames are stored in the order in which they are shown, which every player can time.
_QUALITY = "-qp 18 -preset superfast -bf 0 -x264-params scenecut=0:weightp=0:me=dia"
_SEEKING = "-force_key_frames expr:gte(t,n_forced*10) -movflags +faststart"
_TO_BT709 = (0.18259, 0.61423, 0.06201, 16, -0.10064, -0.33857, 0.43922, 128, 0.43922, -0.39894, -0.04027, 128)
"""Red, green and blue to Y, Cb and Cr, in the limited range of video."""


def write(film: Film, path: Path) -> Iterator[float]:
    width, height = (side + side % 2 for side in film.options.size)  # H.264 takes only even sizes.
    ticks = _ticks_with_frames(milliseconds for _, milliseconds, _ in film.schedule(_TICK_MS))
    video = imageio_ffmpeg.write_frames(
        str(path),
        (width, height),
        pix_fmt_in="yuv420p",
        fps=_TICKS_A_SECOND,
        quality=None,
        codec="libx264",
        macro_block_size=2,
        ffmpeg_log_level="quiet",
        input_params=_TAGS.split(),
        output_params=f"{_timing(chain(*ticks))} {_QUALITY} {_SEEKING} {_TAGS}".split(),
    )
    planes = _Planes(width, height)
    try:
        # A thread feeds ffmpeg, so that the next pictures are painted while it encodes.
        with closing(video), ThreadPoolExecutor(1) as feeder:
            waiting = deque([feeder.submit(next, video)])
            for (image, _, done), own_ticks in zip(film.frames(_TICK_MS), ticks, strict=True):
                planes.show(pixels_of(image))
                frame = planes.values.tobytes()
                waiting.extend(feeder.submit(video.send, frame) for _ in own_ticks)
                while len(waiting) > _MOST_WAITING:
                    waiting.popleft().result()
                yield done
            for sending in waiting:
                sending.result()
        # imageio does not report a failure of ffmpeg at the end, but then the file cannot be opened.
        imageio.get_reader(path, "FFMPEG").close()
    except OSError as error:
        raise OSError(errno.EIO, tr("The video encoder stopped. The disk may be full")) from error


def _ticks_with_frames(milliseconds: Iterable[int]) -> list[list[int]]:
    """For each picture: its first tick, its last, and the whole seconds between them.

    After a seek, some players show the frame before that time and some the one after. Both are then this picture.
    """
    ends = (ceil(elapsed / _TICK_MS) for elapsed in accumulate(milliseconds, initial=0))
    spans = [range(*pair) for pair in pairwise(ends)]
    ticks, gaps = [], 0
    for span in spans:
        few = [tick for tick in span if tick in (span[0], span[-1]) or tick % _TICKS_A_SECOND == 0]
        gaps += sum(after > before + 1 for before, after in pairwise(few))
        ticks.append(few if gaps <= _MOST_GAPS else list(span))
    return ticks


def _timing(ticks: Iterable[int]) -> str:
    """The options that put frame number N at its tick."""
    first_frames: dict[int, int] = {}
    for frame, tick in enumerate(ticks):
        first_frames.setdefault(tick - frame, frame)
    is_before_5_1 = re.match(r"n?([0-4]\.|5\.0)", imageio_ffmpeg.get_ffmpeg_version())
    mode = "-vsync" if is_before_5_1 else "-fps_mode"
    return f"-vf setpts='N+{_skipped([*first_frames.items()])}' {mode} passthrough"


def _skipped(stretches: Sequence[tuple[int, int]]) -> str:
    """ffmpeg's formula for the ticks skipped before frame N, from each stretch's skipped ticks and first frame."""
    if len(stretches) == 1:
        return str(stretches[0][0])
    half = len(stretches) // 2
    return f"if(lt(N,{stretches[half][1]}),{_skipped(stretches[:half])},{_skipped(stretches[half:])})"


class _Planes:
    """The latest picture as Y, Cb and Cr. Only the squares of 2x2 pixels that change are converted again."""

    def __init__(self, width: int, height: int) -> None:
        self.values = np.zeros(width * height * 3 // 2, np.uint8)
        self._light = self.values[: width * height].view(np.uint16)
        self._colors = self.values[width * height :].reshape(2, -1)
        self._pairs = np.zeros((height, width // 2), np.uint64)

    def show(self, pixels: Ints) -> None:
        height, width = pixels.shape
        if height % 2 or width % 2:
            pixels = np.pad(pixels, [(0, height % 2), (0, width % 2)], "edge")
        pairs = pixels.view(np.uint64)  # Two pixels side by side.
        changed, self._pairs = pairs != self._pairs, pairs
        squares, across = np.flatnonzero(changed[::2] | changed[1::2]), pairs.shape[1]
        if len(squares) == 0:
            return
        upper = squares + squares // across * across
        places = np.concatenate([upper, upper + across])
        strip = Image.frombytes("RGB", (2 * len(squares), 2), pairs.take(places).tobytes(), "raw", "BGRX")
        light, *colors = strip.convert("RGB", _TO_BT709).split()
        self._light[places] = np.frombuffer(light.tobytes(), np.uint16)
        for plane, color in zip(self._colors, colors, strict=True):
            plane[squares] = np.frombuffer(color.reduce(2).tobytes(), np.uint8)

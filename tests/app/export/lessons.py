"""A small lesson with one of everything, and ways to read its files."""

import base64
import re
import zlib
from contextlib import suppress
from dataclasses import replace
from io import BytesIO
from zipfile import ZipFile

from PIL import Image
from pypdf import PdfReader

from ssl_core.scenes.builtin import builtin
from ssl_core.scenes.scene import Lesson, Question, Scene, Setup
from tests.app.export.pdf_text import text_on

SECRETS = ("Whisper", "Murmur", "Reply", "悄悄话", "回答是")
SLIDE = r"""# Margins
The **slack** $\xi_i \ge 0$ is <b>small</b>.
. . .
$$\sum_{i=1}^m \xi_i \tag{13.9}$$
. . .
3. Third
- A matrix $\begin{pmatrix} a \\ b \end{pmatrix}$
. . .
| Method | Cost |
|---|---|
| TSVM | $n^2$ |
. . .
![A red square](red.png)"""


def small_lesson():
    Image.new("RGB", (8, 8), "red").save(red := BytesIO(), "PNG")
    words = Scene(title="Slack $C_u$", slide=SLIDE, images={"red.png": red.getvalue()}, notes="Whisper about $x_j$.")
    live = replace(builtin("moons", 30), setups=(Setup("self-training"),), title="Live", notes="Murmur")
    live = replace(live, slide="First\n. . .\nSecond", questions=(Question(1, "Which next?", "Reply"),), stops=(0, 4))
    book = {"Live": "现场", "Murmur": "悄悄话", "Reply": "回答是", "Which next?": "下一个？"}
    return Lesson((words, live), "A lesson", translations={"zh": book})


def all_words(path):
    """The file's bytes as text, with all that is packed inside them."""
    content = [path.read_bytes()]
    if path.suffix == ".pptx":
        with ZipFile(path) as file:
            content += map(file.read, file.namelist())
    elif path.suffix == ".pdf":
        file = PdfReader(path)
        content += [text_on(page).encode() for page in file.pages] + [str(file.outline).encode()]
    for packed in re.findall(rb"[A-Za-z0-9+/]{200,}=*", content[0]):
        for window in (47, -15):
            with suppress(ValueError, zlib.error):
                content.append(zlib.decompress(base64.b64decode(packed), window))
    words = b"".join(content).decode(errors="ignore")
    return re.sub(r"\\u([0-9a-f]{4})", lambda code: chr(int(code[1], 16)), words)


def secrets_in(path):
    words = all_words(path)
    return {secret for secret in SECRETS if secret in words}

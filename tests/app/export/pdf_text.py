"""The words on a page of a PDF."""

import re
from copy import copy

from pypdf.generic import DecodedStreamObject, NameObject

_SEGMENT = re.compile(rb"^[-\d. ]+ [lc]\n", re.MULTILINE)


def text_on(page):
    """pypdf would spend nearly all its time on the segments of the plots' lines, so it gets the page without them."""
    bare, content = copy(page), DecodedStreamObject()
    content.set_data(_SEGMENT.sub(b"", page.get_contents().get_data()))
    bare[NameObject("/Contents")] = content
    return bare.extract_text()

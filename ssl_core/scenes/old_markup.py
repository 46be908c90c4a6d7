"""Format 2 had a markup of its own. This writes its words as Markdown that looks the same and takes the same clicks."""

import re
from collections.abc import Iterator

from ssl_core.scenes.commonmark import parser
from ssl_core.scenes.markup import Styled, escaped, line_of, styled, written
from ssl_core.scenes.slides import written_address

_DOLLARS = re.compile(r"\\\$|\$\$(.+?)\$\$|\$(?=[^\s$])((?:[^$\n\\]|\\.)+?)(?<=\S)\$(?!\d)", re.S)
_SPACED = re.compile(r"(?<![\\$])\$ (?=[^$\n]*[\\^_=])([^$\n]+) \$(?![\d$])")
_LINE = re.compile(
    r"""^(?P<indent>[ \t]*+)(?:
        (?: \$\$(?P<formula>(?:(?!\$\$).)+)\$\$
          | !\[(?P<description>[^\]\n]*)\]\((?P<picture>[^)\n]+)\)
          | (?P<code>```.*?```)
          | (?P<latex>\\\[\s(?:(?!\\[\[\]]).)+\\\]|\\begin\{(?P<name>[a-z]+\*?)\}.*?\\end\{(?P=name)\})
        )[ \t]*+\\?[ \t]*+$
        | (?P<table>(?:\|[^\n]*\n[ \t]*+)*\|[^\n]*
          | (?=[^\n]*\|)[^\n]*+\n[ :]*-[-: ]*\|[-:| ]*+$(?:\n(?=[^\n]*\|)[^\n]*+)*
        )
        | \S[^\n]*
    )""",
    re.S | re.M | re.X,
)
_ITEM = re.compile(r"(?:[-+*]|\d{1,9}[.)]) +")
_NUMBER = re.compile(r"[0-9]{1,8}(?=[.)] )")
_NEW_MARKS = re.compile(r"\. \. \.$|:::|\[[^\]]*\]:")


def words_as_markdown(words: str) -> str:
    """A title, a note or a question. Formulas were their only marks."""
    parts = line_of(_parts(words))
    return words if styled(words) == parts else written(parts)


def slide_as_markdown(slide: str) -> str:
    """Each line took a click, but a heading and a line that ended in a backslash brought the next line with them.

    What was meant as a formula, a table or a list that counts, and showed as it was typed, becomes one.
    """
    lines: list[str] = []
    items: list[int] = []  # Where the words of each open list item start.
    counts: dict[int, tuple[str, int]] = {}  # By depth, the last item's number as it was typed and as it shows.
    pauses = False
    for line in _LINE.finditer(slide):
        source = line[0].strip()
        words = source.removesuffix("\\").rstrip()
        depth = 0 if line["formula"] or line["picture"] else min(len(line["indent"]) // 2, 3)
        del items[depth:]
        margin = " " * (items[-1] if items else 0)
        start = margin + "> " * (depth - len(items))
        if line["formula"]:
            words = f"$${line['formula'].strip()}$$"
        elif line["picture"]:
            words = f"![{escaped(line['description'])}]({written_address(line['picture'].strip())})"
        elif line["latex"]:
            words = line["latex"]
        elif line["table"]:
            words = "\n".join(_text(row.strip(), in_table=True) for row in words.split("\n"))
        elif not line["code"] or "\n" not in words:
            words = _text(_SPACED.sub(r"$\1$", words))
            counts = {level: last for level, last in counts.items() if level < depth + bool(_NUMBER.match(words))}
            if number := _NUMBER.match(words):
                typed, shown = counts.get(depth, ("", 0))
                counts[depth] = number[0], shown + 1 if typed == number[0] else int(number[0])
                words = f"{counts[depth][1]}{words[number.end() :]}"
            if start == margin and (item := _ITEM.match(words)):
                items.append(len(margin) + item.end())
        lines += [f"{margin}. . ."] * pauses + [start + words.replace("\n", "\n" + start)]
        pauses = not (source.endswith("\\") or source.startswith("#"))
    return "\n\n".join(lines)


def _parts(words: str) -> Iterator[Styled]:
    end = 0
    for match in _DOLLARS.finditer(words):
        latex = match[1] or match[2]
        yield Styled(words[end : match.start()])
        yield Styled(latex.strip(), is_formula=True) if latex else Styled("$")
        end = match.end()
    yield Styled(words[end:])


def _text(words: str, in_table: bool = False) -> str:
    """A picture within a line showed as its description, and a bar within a formula ended no cell."""
    text = ""
    for part in line_of(_parts(words)):
        if part.is_formula:
            text += written((part,)).replace("|", r"\|" if in_table else "|")
        else:
            # Within backticks a backslash would show.
            stretches = re.split(r"(`[^`]*`)", part.source)
            stretches[::2] = (re.sub(r"!+\[", "[", each).replace("$", r"\$") for each in stretches[::2])
            text += "".join(stretches)
    is_open_fence = [token.type for token in parser().parse(text)] == ["fence"]
    return "\\" * bool(_NEW_MARKS.match(text) or is_open_fence) + text

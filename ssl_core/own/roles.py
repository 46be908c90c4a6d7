"""What each parameter of a user's algorithm stands for, told by its name."""

import re
from collections.abc import Sequence
from inspect import Parameter

from ssl_core.own.description import is_plain
from ssl_core.own.sets import SEED_POINTS, labeled_form, seeds_form
from ssl_core.params import AUTO
from ssl_core.text import InputError, Text

_NAMES = {
    "X": "x|xall|data|points|samples",
    "y": "y|yall|labels?|targets?",
    "X_l": "x(l|lab|labell?ed|train|seeds?)|labell?ed(x|data|points)|seed(x|points)",
    "y_l": "y(l|lab|labell?ed|train|seeds?)|labell?edy|labelsl|seed(y|labels)",
    "D_l": "d(l|lab|labell?ed)",
    "X_u": "[xd](u|unl|unlab|unlabell?ed)|unlabell?ed(x|data|points)",
    "rows": "(seeds?|labell?ed)(idx|index|indices|ids|rows)",
    "S": "s|seeds|seedsets?",
    "l": "l|(n|num)(l|labell?ed)",
    "k": "[kn]|(n|num)(clusters|classes|components)",
    "must_link": "must(links?)?|ml|m",
    "cannot_link": "cannot(links?)?",
    "edges": "edges|edgelist",
    "weights": "(edge)?weights",
}
"""Each role, by the name that the manual gives it, with its spellings in lower case and without underscores."""
_USUAL = {"cl": 1.0, "cu": 0.001, "sigma": 1.0, "alpha": 0.9, "threshold": 0.8, "maxiter": 100}
"""A figure lists these among its inputs, so a student may give them no default."""
_NEITHER_POINTS_NOR_LABELS = re.compile(r"[acsw]|dl|seeds?|seedsets?|gamma|model|clf|learner|graph|links|constraints")
_MAY_BE_DATA = re.compile(r"[xy]|[dlsuw](_?[lu\d])?$|.*(data|label|seed.|link|train|test|graph|constraint)")
_OF_CLUSTERS = re.compile(r"mean|cluster|cent(er|re|roid)|gmm|mixture|\bmu\b|range\(k\)", re.I)
_OF_RANKS = re.compile(r"neighbo|knn|argsort|argpartition", re.I)
_OF_SIGNS = re.compile(
    r"±\s*1|\+1\s*(,|/|and|or)\s*[-−]1|[-−]1\s*(,|/|and|or)\s*\+1|\{-1, ?1\}|def \w*s3?vm|\.sign\("
    r"|\b1(\.0?)? ?- ?[\w.\[\]]+ ?\* ?[\w(]|\*= ?-1\b"
)


def plain(name: str) -> str:
    return name.lower().replace("_", "")


def names_a_count(name: str) -> bool:
    """Whether it may be the number of classes. N with a default more likely counts something else."""
    return plain(name) != "n" and bool(re.fullmatch(_NAMES["k"], plain(name)))


class Roles:
    """`names` has the user's name for each role that they take. `code` is the source of all that they run."""

    def __init__(self, title: str, parameters: Sequence[Parameter], code: str, is_class: bool = False) -> None:
        taken = [p for p in parameters if p.kind not in (p.VAR_POSITIONAL, p.VAR_KEYWORD)]
        self._title, self.names = title, roles_by_name(taken)
        self._head = "def fit(self, " if is_class else f"def {title}("
        self.form = self._form_of_set(code)
        """How the code holds Dl or S, if it takes one."""
        self._fill_by_place([p.name for p in taken if p.default is p.empty or p is taken[0]])
        self.takes_labels = bool({"y", "y_l", "D_l", "S"} & set(self.names))
        self.links = [role for role in ("must_link", "cannot_link") if role in self.names]
        # Beside labels, a bare k or N may as well count neighbors, or the points to adopt. A small n counts points.
        is_count = self.links or not self.takes_labels or _OF_CLUSTERS.search(code) and not _OF_RANKS.search(code)
        if len(self.names.get("k", "")) == 1 and (not (is_count or "S" in self.names) or self.names["k"] == "n"):
            del self.names["k"]
        rest = [p for p in taken if p.name not in self.names.values()]
        self._supplied = {p.name: _USUAL.get(plain(p.name)) for p in rest if p.default is p.empty}
        self.needs_edges = any(p.name == self.names.get("edges") and p.default is p.empty for p in taken)
        self._check()
        self.defaults = self._supplied | {p.name: p.default for p in rest if is_plain(p.default)}
        if "k" in self.names and (self.links or not self.takes_labels):
            self.defaults[self.names["k"]] = AUTO
        self.thinks_in_signs = bool(_OF_SIGNS.search(code))
        self.takes_signs = self.thinks_in_signs and self.takes_labels and self._leaves_signs_as_they_are(code)

    @property
    def labeled_first(self) -> bool:
        """Whether the code has the points in the book's order, and not in the scene's."""
        names = self.names
        is_apart = "X" not in names and "X_u" in names
        return is_apart or "l" in names or "y_l" in names and not {"X_l", "rows"} & set(names)

    @property
    def is_plain(self) -> bool:
        """Whether it is of the form `mine(X, y)`, with or without links."""
        return set(self.names) <= {"X", "y", *self.links} and not self.takes_signs and not self._supplied

    def reading(self) -> Text | None:
        if self.is_plain:
            return None
        meanings = {
            "X": Text("all points, the labeled ones first") if self.labeled_first else Text("all points"),
            "y": Text("labels of −1 and +1, or 0 for none") if self.takes_signs else Text("classes from 0, or −1"),
            "X_l": Text("the labeled points"),
            "y_l": Text("the labels as −1 and +1") if self.takes_signs else Text("the labels as classes from 0"),
            "X_u": Text("the unlabeled points"),
            "rows": Text("the labeled points' row numbers"),
            "l": Text("the number of labeled points"),
            "k": Text("the number of classes"),
            "must_link": Text("the must-links"),
            "cannot_link": Text("the cannot-links"),
            "edges": Text("the given edges, as pairs of row numbers"),
            "weights": Text("their weights"),
        }
        if self.form:
            meanings["D_l" if "D_l" in self.names else "S"] = {
                "pairs": Text("pairs (x, y), with {labels}", labels=meanings["y_l"]),
                "both": Text("a tuple of the labeled points and {labels}", labels=meanings["y_l"]),
                "table": Text("the labeled points, and in a last column {labels}", labels=meanings["y_l"]),
                **dict.fromkeys(SEED_POINTS, Text("each cluster's seeds, as points that are among all points too")),
            }.get(self.form, Text("the row numbers of each cluster's seeds"))
        given = {name: meanings[role] for role, name in self.names.items()} | self._supplied
        parts = [Text("{name} = {meaning}", name=name, meaning=meaning) for name, meaning in given.items()]
        return Text("{name} is called with {parts}.", name=self._title, parts=parts)

    def _form_of_set(self, code: str) -> str | None:
        """A set whose form is not clear loses its role."""
        names, form = self.names, None
        if "D_l" in names and "X_l" not in names and {"y", "y_l"} & set(names):
            names["X_l"] = names.pop("D_l")
        if not {"y", "y_l", "X_l"} & set(names):
            if {"D_l", "X_u"} <= set(names):
                names.pop("S", None)
                form = labeled_form(code, names["D_l"], names["X_u"])
            elif "S" in names and not {"D_l", "X_u"} & set(names):
                form = seeds_form(code, names["S"])
        if form is None:
            self.names = {role: name for role, name in names.items() if role not in ("D_l", "S")}
        return form

    def _fill_by_place(self, required: Sequence[str]) -> None:
        """Under any other names, the first two are X and y."""
        names = self.names
        for place, (role, others) in enumerate((("X", {"X", "X_l", "D_l"}), ("y", {"y", "y_l", "rows", "D_l", "S"}))):
            name = required[place] if place < len(required) and not others & set(names) else None
            is_other = name is None or name in names.values() or plain(name) in _USUAL
            is_other = is_other or str(name).lower().startswith("yx"[place])  # As X2 in (X1, X2).
            if name and not is_other and not _NEITHER_POINTS_NOR_LABELS.fullmatch(plain(name)):
                names[role] = name
        if "X_u" in names and "X_l" not in names and "X" in names:
            names["X_l"] = names.pop("X")
        if "X_l" in names and "y_l" not in names and "y" in names:
            names["y_l"] = names.pop("y")
        self.names = {role: names[role] for role in _NAMES if role in names}

    def _check(self) -> None:
        names, unknown = set(self.names), [name for name, value in self._supplied.items() if value is None]
        has_points = "X" in names or "D_l" in names or {"X_l", "X_u"} <= names or {"edges", "y"} <= names
        if not has_points and not unknown:
            raise InputError("The function must take all the points. Write: {line}", line=self._line())
        if unknown and (not has_points or _MAY_BE_DATA.match(unknown[0].lower())):
            raise InputError(
                "It is not clear what {name} is. If it is a setting, give it a default. Otherwise write: {line}",
                name=unknown[0],
                line=self._line(),
            )
        if unknown:
            raise InputError("The parameter {name} needs a default, as in {name}=1.", name=unknown[0])

    def _line(self) -> str:
        if self.links:
            return f"{self._head}X, k, must_link, cannot_link)"
        has_more_points = any(name.lower().startswith(("x", "d")) for name in self._supplied)
        return self._head + ("X_l, y_l, X_u)" if has_more_points or {"X_l", "X_u"} & set(self.names) else "X, y)")

    def _leaves_signs_as_they_are(self, code: str) -> bool:
        """Code that makes its own signs from classes, or finds the unlabeled points by -1, wants classes."""
        if "S" in self.names:
            return False
        y = r"\b[yY]\w*\b" if "D_l" in self.names else rf"\b{self.names.get('y_l') or self.names['y']}\b"
        if re.search(rf"2(\.0?)? ?\* ?(np\.\w+\()?{y}|{y} ?\* ?2|(?i:classes from 0)", code):
            return False
        if {"y_l", "D_l"} & set(self.names):
            return not re.search(rf"{y} ?[=!]= ?0", code)
        return bool(re.search(rf"{y} ?[=!]= ?0", code)) and not re.search(rf"{y} ?([<>]=? ?0|[=!<>]=? ?-?1)", code)


def roles_by_name(taken: Sequence[Parameter]) -> dict[str, str]:
    names: dict[str, str] = {}
    for p in taken:
        role = next((role for role, spellings in _NAMES.items() if re.fullmatch(spellings, plain(p.name))), None)
        if "must_link" in names and plain(p.name) in ("c", "cl"):
            role = "cannot_link"
        is_empty = p.default is None or isinstance(p.default, tuple | list) and not p.default
        is_setting = p.default is not p.empty and (role in ("k", "l", "S") or not is_empty and role != p.name)
        if role and not is_setting and (role not in ("edges", "weights") or p.default is p.empty or is_empty):
            names.setdefault(role, p.name)
    if "cannot_link" not in names and plain(names.get("must_link", "")) == "m":  # The book's M comes with its C.
        del names["must_link"]
    if "edges" not in names:
        names.pop("weights", None)
    return names

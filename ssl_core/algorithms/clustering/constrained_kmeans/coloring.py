"""Giving each node of a graph one of k colors, so that neighbors differ: how cannot-links are satisfied."""

from collections.abc import Collection, Iterable, Mapping, Sequence

import numpy as np

Neighbors = Sequence[Collection[int]] | Mapping[int, Collection[int]]
Preferences = Mapping[int, Sequence[int]]
"""The nodes to color, each with all k colors, its favorite first."""

_MOST_NODES_TO_SHRINK = 40


class Impossible(Exception):
    """`nodes` cannot all be colored."""

    def __init__(self, nodes: list[int]) -> None:
        self.nodes = nodes


class GaveUp(Exception):
    """The search used up its budget."""


def component(neighbors: Neighbors, start: int, within: Collection[int] | None = None) -> list[int]:
    found, seen = [start], {start}
    for node in found:
        fresh = [other for other in neighbors[node] if other not in seen and (within is None or other in within)]
        seen.update(fresh)
        found += fresh
    return found


def color(neighbors: Neighbors, preferences: Preferences, budget: int) -> dict[int, int]:
    """A coloring that leans to the preferences, found by taking back at most `budget` choices."""
    k = len(next(iter(preferences.values())))
    core, peeled = _peel(neighbors, preferences, k)
    colors: dict[int, int] = {}
    for start in sorted(core):
        if start not in colors:
            nodes = sorted(component(neighbors, start, core))
            found = _backtrack(neighbors, {node: preferences[node] for node in nodes}, budget)
            if found is None:
                raise Impossible(nodes)
            colors |= found
    for node in reversed(peeled):
        taken = {colors.get(other) for other in neighbors[node]}
        colors[node] = next(c for c in preferences[node] if c not in taken)
    return colors


def culprits(neighbors: Neighbors, nodes: list[int], k: int) -> list[int]:
    """Fewer of these uncolorable nodes that are still uncolorable, where that is quick to find."""
    for left_out in nodes[::-1] if len(nodes) <= _MOST_NODES_TO_SHRINK else ():
        try:
            color(neighbors, {node: range(k) for node in nodes if node != left_out}, budget=200)
        except Impossible as smaller:
            nodes = smaller.nodes
        except GaveUp:
            pass
    return nodes


def _peel(neighbors: Neighbors, nodes: Iterable[int], k: int) -> tuple[set[int], list[int]]:
    """A node with fewer than k neighbors can always be colored last. Set those aside, again and again."""
    core = set(nodes)
    degree = {node: sum(other in core for other in neighbors[node]) for node in core}
    peeled = sorted((node for node in core if degree[node] < k), reverse=True)
    for node in peeled:
        core.remove(node)
        for other in neighbors[node]:
            if other in core:
                degree[other] -= 1
                if degree[other] == k - 1:
                    peeled.append(other)
    return core, peeled


def _backtrack(neighbors: Neighbors, preferences: Preferences, budget: int) -> dict[int, int] | None:
    """Always color next the node with the fewest colors left (Brélaz 1979). None if every choice fails."""
    nodes = list(preferences)
    number = {node: i for i, node in enumerate(nodes)}
    around = [[number[other] for other in neighbors[node] if other in number] for node in nodes]
    k, n = len(preferences[nodes[0]]), len(nodes)
    blockers, uses, colors = [[0] * k for _ in nodes], [0] * k, [-1] * n
    urgency = np.array([len(others) for others in around])

    def paint(i: int, c: int, sign: int) -> None:
        colors[i] = c if sign > 0 else -1
        uses[c] += sign
        urgency[i] -= sign * n * (k + 2)
        for other in around[i]:
            blockers[other][c] += sign
            if blockers[other][c] == (sign > 0):
                urgency[other] += sign * n

    trail: list[tuple[int, list[int]]] = []
    while len(trail) < n:
        i = int(urgency.argmax())
        # Colors that nobody has yet are interchangeable, so one of them is enough to try.
        unused = next((c for c in preferences[nodes[i]] if not uses[c]), None)
        options = [c for c in preferences[nodes[i]] if not blockers[i][c] and (uses[c] or c == unused)]
        while not options:
            if not trail:
                return None
            i, options = trail.pop()
            paint(i, colors[i], -1)
            budget -= 1
        if budget < 0:
            raise GaveUp
        paint(i, options[0], +1)
        trail.append((i, options[1:]))
    return dict(zip(nodes, colors, strict=True))

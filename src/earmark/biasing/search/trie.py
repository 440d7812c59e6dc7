"""A trie over the letters of some terms, whose arcs are all the tokens that spell them."""

import math
from collections.abc import Mapping

from earmark.decoding.pieces import Pieces


class Trie:
    """A node is the letters spelled so far, so any tokenisation, case or spacing reaches it."""

    def __init__(self, floors: Mapping[str, float], pieces: Pieces) -> None:
        """`floors` gives each spelling the lowest log-probability at which it is of use."""
        self.floors: dict[str, float] = {}
        """The lowest floor of the spellings under each node."""
        self.arcs: dict[str, dict[str, list[int]]] = {}
        """From each node, the tokens that lead to each other node."""
        for spelling, floor in floors.items():
            for depth in range(len(spelling) + 1):
                node = spelling[:depth]
                self.floors[node] = min(floor, self.floors.get(node, math.inf))
                arcs = self.arcs.setdefault(node, {})
                for stop in range(depth + 1, len(spelling) + 1):
                    if tokens := pieces.by_letters.get(spelling[depth:stop]):
                        arcs[spelling[:stop]] = tokens

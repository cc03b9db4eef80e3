"""Two-state birth/survival rules on the eight neighbours of a cell."""

from __future__ import annotations

import re
from dataclasses import dataclass

from gol_gpu.core.errors import RuleError, quoted

NAMED_RULES = {
    "Life": "B3/S23",
    "HighLife": "B36/S23",
    "Day & Night": "B3678/S34678",
    "Seeds": "B2/S",
    "Life without Death": "B3/S012345678",
    "Maze": "B3/S12345",
    "Diamoeba": "B35678/S5678",
    "Morley": "B368/S245",
    "Replicator": "B1357/S1357",
    "2x2": "B36/S125",
}

_SPELLINGS = [
    re.compile(spelling, re.ASCII)
    for spelling in (
        r"b(?P<b>\d*)[/_]?s(?P<s>\d*)",
        r"s(?P<s>\d*)[/_]?b(?P<b>\d*)",
        r"b(?P<b>\d*)/(?P<s>\d*)",
        r"s?(?P<s>\d*)/b?(?P<b>\d*)",
    )
]

_OTHER_FAMILIES = {
    r".*:.*": "has a grid suffix; give the board's size on its own",
    r"[bs]?\d*/[bs]?\d*/[cg]?\d+|g\d+/?b\d*/?s\d*": "has more than two states",
    r"[bs]?\d*/?[bs]?\d*[hv]": "uses a hexagonal or von Neumann neighbourhood",
    r"b(\d[-aceijknqrtwyz]*)*/?s(\d[-aceijknqrtwyz]*)*": "is non-totalistic",
}


def _key(text: str) -> str:
    return "".join(text.lower().split()).replace("&", "and")


_BY_NAME = {_key(name): rule for name, rule in NAMED_RULES.items()}
_BY_NAME |= dict.fromkeys(("conway", "conwaylife", "conway'slife"), "B3/S23")


@dataclass(frozen=True)
class Rule:
    """The neighbour counts at which a dead cell is born and a live one survives."""

    birth: frozenset[int]
    survival: frozenset[int]

    def __post_init__(self) -> None:
        object.__setattr__(self, "birth", frozenset(self.birth))
        object.__setattr__(self, "survival", frozenset(self.survival))
        if wrong := (self.birth | self.survival) - set(range(9)):
            raise RuleError(f"rule {self} has the digit {max(wrong)}, but a cell has 0 to 8 neighbours")

    @classmethod
    def parse(cls, text: str | Rule) -> Rule:
        """Return the rule written as `B3/S23`, `b3s23`, `S23/B3`, `23/3` or by a name such as `Life`."""
        if isinstance(text, Rule):
            return text
        if not isinstance(text, str):
            raise RuleError(f"a rule is text such as 'B3/S23', not {text!r}")
        key = _key(text)
        key = _BY_NAME.get(key, key).lower()
        for spelling in _SPELLINGS:
            if match := spelling.fullmatch(key):
                return cls(frozenset(map(int, match["b"])), frozenset(map(int, match["s"])))
        causes = (cause for form, cause in _OTHER_FAMILIES.items() if re.fullmatch(form, key[:200]))
        raise RuleError(
            f"rule {quoted(text)} {next(causes, 'is not supported')}; "
            "use a two-state rule in B/S form, such as B3/S23"
        )

    def __str__(self) -> str:
        birth, survival = ("".join(map(str, sorted(counts))) for counts in (self.birth, self.survival))
        return f"B{birth}/S{survival}"

    def __repr__(self) -> str:
        return f"Rule.parse('{self}')"


LIFE = Rule.parse("B3/S23")

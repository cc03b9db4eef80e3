"""The families of rules, the rules that have names, and which family a spelling belongs to."""

import re

from gol_gpu.core.errors import RuleError, quoted
from gol_gpu.rules.base import Rule
from gol_gpu.rules.life_like import LifeLikeRule

FAMILIES: list[type[Rule]] = [LifeLikeRule]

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

# These spellings are recognised only to say why they are refused.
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


def parse_rule(text: str, asked_of: type[Rule] = Rule) -> Rule:
    """Return the rule that some text spells. If a subclass of its family was asked, it is of that class."""
    key = _key(text)
    key = _BY_NAME.get(key, key).lower()
    for family in FAMILIES:
        if rule := (asked_of if issubclass(asked_of, family) else family)._from_spelling(key):
            return rule
    causes = (cause for form, cause in _OTHER_FAMILIES.items() if re.fullmatch(form, key[:200]))
    raise RuleError(
        f"rule {quoted(text)} {next(causes, 'is not supported')}; "
        "use a two-state rule in B/S form, such as B3/S23"
    )


LIFE = parse_rule("Life")

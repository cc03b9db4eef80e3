"""A rule as shaders/rule.glsl takes it: an exclusive or of products of five bits.

From the lowest, these are the cell itself and the bits worth 1, 2, 4 and 8 of the number alive among it and
its neighbours. Bit n of TERMS is set if the product of the bits that are set in n is one of the terms.
"""

from functools import lru_cache

from gol_gpu.rules.life_like import LIFE, Rule

_CASES = 20


@lru_cache(maxsize=16)
def rule_defines(rule: Rule) -> dict[str, int]:
    terms = 0
    for case in range(_CASES):
        count, alive = divmod(case, 2)
        so_far = sum(terms >> part & 1 for part in range(case) if part & case == part) % 2
        neighbours = count - alive
        # A case that cannot arise needs no term to set it right.
        if 0 <= neighbours <= 8 and so_far != (neighbours in (rule.survival if alive else rule.birth)):
            terms |= 1 << case
    return {"LIFE": rule == LIFE, "TERMS": terms}

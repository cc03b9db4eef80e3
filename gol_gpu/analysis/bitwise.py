"""One generation on cells held as bits, whether in a Python int or in an array of words."""

from collections.abc import Callable
from typing import Any

from gol_gpu.rules.life_like import LIFE, Rule

Bits = Any
"""An int or an array of uint64; only &, | and ^ are used."""


def generation(
    cells: Bits, left: Bits, right: Bits, rows_around: Callable[[Bits], tuple[Bits, Bits]], rule: Rule
) -> tuple[Bits, Bits]:
    """Return the next cells, and the *influence*: the cells that live or have enough neighbours for a birth.

    Live cells whose influences do not touch cannot affect each other in this generation.
    `left` and `right` are the cells moved by a column; `rows_around` moves bits a row up and a row down.
    The rule must not have B0.
    """
    beside, both = left ^ right, left & right
    above, below = rows_around(beside ^ cells)
    c, d = rows_around(both | (beside & cells))
    partial = above ^ below
    ones, carry = partial ^ beside, (above & below) | (partial & beside)
    # neighbours = ones + 2 * (carry + both + c + d)
    if rule == LIFE:
        first, second = carry | both | (c & d), (carry & both) | c | d
        return (ones | cells) & (first ^ second), cells | (first & second) | (ones & (first | second))
    pairs, odd = (carry & both, c & d), (carry ^ both, c ^ d)
    planes = ones, odd[0] ^ odd[1], (pairs[0] ^ pairs[1]) | (odd[0] & odd[1]), pairs[0] & pairs[1]
    near = cells | planes[0] | planes[1] | planes[2] | planes[3]
    following, influence = cells ^ cells, cells
    for count in range(9):
        crowded = count >= min(rule.birth, default=9)
        if crowded or count in rule.survival:
            exactly = near
            for place, plane in enumerate(planes):
                exactly = exactly & (plane if count >> place & 1 else plane ^ near)
            if crowded:
                influence = influence | exactly
            if count in rule.birth:
                following = following | (exactly & (cells ^ near))
            if count in rule.survival:
                following = following | (exactly & cells)
    return following, influence

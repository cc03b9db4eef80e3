"""Whether a board has settled, judged by its population alone."""

from gol_gpu.board import Board

# This is a multiple of the period of everything that soups commonly leave.
_USUAL_PERIODS = 120
SETTLING_SPAN = 1200


def is_settled(board: Board) -> bool:
    """Return whether the population will be the same after each 120 of the next 1,200 generations."""
    population = board.population
    with board.copy() as ahead:
        for _ in range(SETTLING_SPAN // _USUAL_PERIODS):
            ahead.step(_USUAL_PERIODS)
            if ahead.population != population:
                return False
    return True

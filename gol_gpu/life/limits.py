"""How large a board may be, whatever the device."""

from gol_gpu.life.errors import BoardError, whole

MAX_SIDE = 1 << 18
MAX_CELLS = 1 << 34
DEFAULT_SIDE = 4096
SIZE_LIMIT = f"the limit is {MAX_SIDE:,} cells a side and {MAX_CELLS:,} in all"


def fits_a_board(width: int, height: int) -> bool:
    return max(width, height) <= MAX_SIDE and width * height <= MAX_CELLS


def board_size(width: int, height: int) -> tuple[int, int]:
    """Return the size as ints, or refuse it."""
    width, height = whole(width, "a board's width", 1), whole(height, "a board's height", 1)
    if not fits_a_board(width, height):
        raise BoardError(f"a {width}x{height} board is too large: {SIZE_LIMIT}; choose a smaller size")
    return width, height

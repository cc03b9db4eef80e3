"""Copy, cut and paste, with RLE on the system's clipboard."""

from gol_gpu.core.cells import Cells
from gol_gpu.core.errors import BoardError, GolError
from gol_gpu.formats import rle
from gol_gpu.formats.reading import parse
from gol_gpu.pattern import Pattern
from gol_gpu.workspace.editing.tools import Tools
from gol_gpu.workspace.state import WorkspaceState

# This many cells make about 10 MB of RLE, which clipboards still take.
MAX_COPIED_CELLS = 5_000_000


class ClipboardCommands:
    def __init__(self, state: WorkspaceState, tools: Tools) -> None:
        self._board, self._messages, self._tools = state.board, state.messages, tools
        self._system = state.environment.clipboard

    def copy(self) -> None:
        cells = self._board.cells_within(self._tools.selection) if self._tools.selection else Cells()
        if not cells.population:
            raise BoardError("the selection has no live cells")
        if cells.population > MAX_COPIED_CELLS:
            raise BoardError(
                f"the selection has {cells.population:,} live cells and the clipboard's limit is "
                f"{MAX_COPIED_CELLS:,}; select less, or save the board"
            )
        self._system.set(b"".join(rle.write(Pattern(cells, rule=self._board.rule))).decode())
        self._messages.show("Copied as RLE.")

    def cut(self) -> None:
        self.copy()
        self._tools.delete("cut")

    def paste(self) -> None:
        """Make the pattern on the clipboard the brush."""
        try:
            self._tools.take_pattern(parse(self._system.get()))
        except GolError as error:
            raise type(error)(f"Cannot paste the clipboard: {error}") from None

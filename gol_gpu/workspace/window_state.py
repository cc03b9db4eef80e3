"""What actions ask of the window. The interface reads this in each frame, and follows it."""

from dataclasses import dataclass
from enum import Enum


class Dialog(Enum):
    HELP = "Keys and mouse"
    RULES = "The rules of Life"
    OPEN = "Open a pattern"
    SAVE = "Save the board"
    SHARE = "Share"


@dataclass
class WindowState:
    dialog: Dialog | None = None
    dialog_error: str = ""
    """Why the dialog's last request failed."""
    panels_shown: bool = True
    fullscreen: bool = False
    quitting: bool = False

    def show_dialog(self, dialog: Dialog | None) -> None:
        self.dialog, self.dialog_error = dialog, ""

    def show_dialog_error(self, error: object) -> None:
        self.dialog_error = str(error)

"""Changing the board: the tools, the selection, the clipboard, and clearing or resizing."""

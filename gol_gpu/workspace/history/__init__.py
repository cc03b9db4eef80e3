"""Undo and rewind: the edits that were made, and the boards that follow from them."""

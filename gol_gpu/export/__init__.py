"""Pictures and films of a board, made without a window."""

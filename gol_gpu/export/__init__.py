"""Pictures of a board, made without a window."""

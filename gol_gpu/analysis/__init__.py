"""Finding out what is on a board: structures, periods and bounds. See docs/structures.md."""

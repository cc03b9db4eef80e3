"""Naming structures while the board plays, in worker processes."""

"""Showing a future that the board does not have: look ahead and the butterfly view."""

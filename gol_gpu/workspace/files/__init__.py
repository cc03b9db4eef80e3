"""Opening, saving, autosaving, screenshots and films, all as tasks between frames."""

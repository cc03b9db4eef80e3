"""The window: input, panels and the frame loop."""

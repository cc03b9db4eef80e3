"""Draw a board into any framebuffer."""

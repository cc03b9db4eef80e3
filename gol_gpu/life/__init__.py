"""Rules, patterns and errors. Nothing here touches OpenGL."""

"""Rules, patterns, errors and what else every layer shares. Nothing here touches OpenGL."""

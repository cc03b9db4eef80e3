"""What every layer shares: cells, topologies, tasks, limits and errors. Nothing here touches OpenGL."""

"""The engines that hold a board and advance it."""

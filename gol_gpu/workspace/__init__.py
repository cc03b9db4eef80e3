"""What a person is doing with a board, without a window."""

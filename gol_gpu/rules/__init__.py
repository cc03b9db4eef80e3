"""The rules that a board can run, with one file for each family."""

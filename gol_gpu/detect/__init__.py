"""Separate, name and count the structures on a board. docs/structures.md explains the method."""

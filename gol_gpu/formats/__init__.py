"""Patterns to and from text and files, and the pattern library."""

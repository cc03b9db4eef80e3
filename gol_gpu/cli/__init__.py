"""The command line: parse arguments, call down, print."""

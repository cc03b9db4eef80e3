"""Benchmarks. Each compares two things that are measured in turns within one run."""

"""Benchmarks and the accuracy scorer. docs/figures.md has their results."""

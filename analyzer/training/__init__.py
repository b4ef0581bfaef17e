"""Trains the listening model. `make train` runs it; docs/model.md describes it."""

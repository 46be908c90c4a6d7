"""Constrained k-means."""

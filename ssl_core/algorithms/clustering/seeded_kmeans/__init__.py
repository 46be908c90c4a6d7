"""Constrained Seed k-means."""

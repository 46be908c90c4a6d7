"""Entropy minimization."""

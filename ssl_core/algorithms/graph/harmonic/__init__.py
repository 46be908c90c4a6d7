"""Harmonic function."""

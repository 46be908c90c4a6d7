"""Pseudo-label."""

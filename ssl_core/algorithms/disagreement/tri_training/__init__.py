"""Tri-training."""

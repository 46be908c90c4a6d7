"""Π-model."""

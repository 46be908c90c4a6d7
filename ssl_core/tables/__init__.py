"""Reads users' tables into scenes, and writes points and results as CSV."""

"""Scenes and lessons: what they hold, their files, and the built-in data."""

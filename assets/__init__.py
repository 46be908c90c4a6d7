"""Fonts, lessons and translations."""

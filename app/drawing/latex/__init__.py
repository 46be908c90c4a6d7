"""What stands between LaTeX as people write it and the typesetter, where that would print it wrongly in silence."""

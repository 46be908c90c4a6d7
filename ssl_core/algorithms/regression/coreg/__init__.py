"""COREG."""

"""Laplacian SVM."""

"""Transductive SVM."""

"""Naive Bayes EM."""

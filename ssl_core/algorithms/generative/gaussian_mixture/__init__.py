"""Gaussian mixture EM."""

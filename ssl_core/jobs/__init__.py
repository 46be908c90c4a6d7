"""Runs a job in another process. A job is a call of a function, which may `tell` its progress on the way."""

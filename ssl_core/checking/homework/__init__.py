"""Marks a whole class: finds the submissions, and checks each in a process of its own."""

"""The graph convolutional network.

Word counts are scaled to sum 1, and other features are centered. A bare graph needs no features. It shows no boundary.
"""

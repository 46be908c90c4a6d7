"""The graph convolutional network."""

"""A lecturer's slide: the size of each block, the screens that they fill, and their places there."""

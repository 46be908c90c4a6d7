SQUARED_ERROR = "hidden squared error"
"""The metric that a run adds where the scene knows the true values: the mean squared error on the unlabeled."""

"""The user's own algorithm: a plain function, a class or a scikit-learn estimator. See docs/code.md."""

"""Semi-supervised SVMs (section 13.3).

With more than two classes, each is fitted against the rest. A view of f then shows the class that is being fitted, or
that of the selected point.
"""

"""COREG.

With one feature, the plot's height is the target, and unlabeled points lie on a line beneath until they are picked.
With more, the target is the color, from blue for low to orange for high. With noisy labels, expect no gain.
"""

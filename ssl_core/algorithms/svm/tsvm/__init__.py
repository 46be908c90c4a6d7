"""Transductive SVM.

After a run with two classes, it tries other class counts and the widest gap. If either gives a far lower objective, it
warns, and offers to start by share or to use low density separation. A lower objective suggests the right classes, but
does not prove them.
"""

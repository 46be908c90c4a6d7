"""Generative methods (section 13.2).

LL is the book's log-likelihood (13.4). EM raises LL less the penalty of a prior, so LL alone can dip. On the plot, a
point whose weight is shared among classes is a pie.
"""

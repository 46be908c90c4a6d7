"""One file per algorithm, grouped by family. `ssl_core.algorithms.catalog` finds them."""

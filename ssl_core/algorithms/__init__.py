"""A folder for each family, and in it one for each algorithm. `catalog` finds them."""

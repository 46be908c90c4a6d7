"""What every fit needs: which points are labeled, and how many threads to use."""

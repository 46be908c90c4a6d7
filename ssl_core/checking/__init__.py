"""Is mine right? Judges a user's algorithm by what the book's figure allows."""

"""Mean Teacher."""

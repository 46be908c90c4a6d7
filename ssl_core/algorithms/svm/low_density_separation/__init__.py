"""Low density separation."""

"""FixMatch."""

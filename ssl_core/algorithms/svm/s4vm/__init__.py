"""S4VM (safe S3VM)."""

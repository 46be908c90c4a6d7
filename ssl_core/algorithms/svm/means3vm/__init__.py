"""meanS3VM."""

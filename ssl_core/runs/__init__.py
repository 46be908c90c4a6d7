"""Running a scene's algorithms, and recording their steps."""

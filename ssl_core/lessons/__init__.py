"""A lesson as a Markdown file, with its pictures and points in files beside it. `files` is the way in."""

"""The invited class: what its phones may have, what they answer, and the process that serves them."""

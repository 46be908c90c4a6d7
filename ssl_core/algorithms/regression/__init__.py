"""Methods that predict a number."""

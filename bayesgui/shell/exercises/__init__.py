"""Practice and homework in the window."""

"""Problems to work by hand: drawn from a seed, marked, and handed out."""

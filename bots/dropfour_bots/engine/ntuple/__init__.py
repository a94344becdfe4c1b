"""A network of n-tuples that learns to value positions by playing itself."""

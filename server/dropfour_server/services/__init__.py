"""Everything a client asks that needs the store, and so cannot be answered at once."""

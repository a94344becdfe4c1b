"""Who meets whom in an event, and the order that its results give. Nothing here does I/O."""

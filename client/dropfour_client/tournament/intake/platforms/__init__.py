"""Readers of course platforms' downloads. Each has a `read(folder) -> Download | None`."""

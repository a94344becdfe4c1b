"""What course platforms' downloads look like. Each module has a `read(folder) -> Download`."""

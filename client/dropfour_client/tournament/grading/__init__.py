"""From entries to students and their grades. Whatever is ambiguous is refused before any game."""

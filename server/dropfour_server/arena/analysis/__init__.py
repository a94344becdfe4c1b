"""Questions for the coach, and who may be told the answers."""

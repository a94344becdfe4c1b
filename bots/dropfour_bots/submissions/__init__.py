"""What a file, folder or archive is, and what it needs. Nothing is run here."""

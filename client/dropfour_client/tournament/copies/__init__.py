"""Evidence of copying, for the teacher alone. It changes no grade."""

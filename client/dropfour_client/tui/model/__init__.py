"""What the screens and the plain mode share. Nothing here draws."""

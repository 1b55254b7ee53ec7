"""What the workshop lists and asks."""

"""What edged tells the world."""

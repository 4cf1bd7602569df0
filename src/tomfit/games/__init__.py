"""What the world does."""

"""What the report stage adds to the stored tables."""

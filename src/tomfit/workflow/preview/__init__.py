"""`--dry-run`: what would run, why, and at what cost."""

"""What the rules run: a module for each stage, so that a job imports only what it needs."""

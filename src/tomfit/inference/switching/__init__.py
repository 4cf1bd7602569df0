"""Players who change strategy: a hidden Markov model over strategies and their parameters."""

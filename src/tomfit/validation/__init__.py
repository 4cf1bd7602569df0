"""How far a design can be trusted, judged on simulated players."""

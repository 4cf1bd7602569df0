"""What makes the simulated players. Their stored fits are keyed on this folder."""

"""How many of a population switch, and which strategies are in use when."""

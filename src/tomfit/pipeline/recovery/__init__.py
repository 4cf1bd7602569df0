"""Recovery studies and the planner: from settings to designs, and from fits to tables."""

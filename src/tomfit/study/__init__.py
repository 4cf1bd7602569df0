"""A game, its strategies and their fits: what notebooks, analyses and the workflow all build on."""

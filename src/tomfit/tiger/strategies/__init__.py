"""The belief strategies, and the choice rules of the Tiger Task."""

"""Steps of the Tiger Task, as they are recorded and simulated."""

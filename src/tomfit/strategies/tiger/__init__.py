"""The strategies of the Tiger Task."""

"""Read and check steps of the Tiger Task."""

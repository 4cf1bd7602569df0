"""The config, assembled from the sections that the games and the analyses declare."""

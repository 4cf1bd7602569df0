"""Evidence and group inference: arrays in, arrays out."""

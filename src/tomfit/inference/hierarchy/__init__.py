"""The hierarchical ordered logit of the Tiger Task: arrays in, arrays out."""

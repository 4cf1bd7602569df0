"""The hierarchical ordered logits of Kumar et al.: the model, its sampler, and one fit's tables."""

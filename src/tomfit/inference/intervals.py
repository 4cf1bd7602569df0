"""The one kind of interval that tomfit reports."""

# Equal tails that hold 90% of the posterior between them.
TAILS = (0.05, 0.95)

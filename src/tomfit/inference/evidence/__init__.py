"""The likelihood of each unit, integrated over the prior of a strategy."""

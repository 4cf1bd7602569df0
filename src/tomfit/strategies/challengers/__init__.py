"""Strategies without theory of mind that the theories of mind can be mistaken for."""

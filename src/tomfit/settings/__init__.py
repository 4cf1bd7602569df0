"""What every part of the config is built from."""

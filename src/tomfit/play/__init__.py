"""The two loops: replay recorded rounds, simulate new ones."""

"""Reading and checking the tables that people bring."""

"""The usual rivals to theory of mind, each written as a user would write her own."""

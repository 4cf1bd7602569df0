"""The analyses, a folder each, and the record that each of them fills in."""

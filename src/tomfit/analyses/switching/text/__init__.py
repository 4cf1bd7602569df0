"""What the report, the terminal and warnings say of switching."""

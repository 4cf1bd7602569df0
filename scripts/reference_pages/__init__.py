"""The generated parts of the manual. Each module's `blocks` yields those of one page."""

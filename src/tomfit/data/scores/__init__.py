"""Tables of model scores, long or wide and from any tool."""

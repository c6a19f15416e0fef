"""Adding video files to the graph."""

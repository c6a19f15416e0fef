"""Learning an app's concepts from its videos."""

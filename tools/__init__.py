"""Scripts that rebuild the bundled data. They are not installed."""

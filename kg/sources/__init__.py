"""What each source says about an app is kept apart. The graph's concepts are those sources merged."""

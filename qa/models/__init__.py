"""Model files, and which one answers for an app."""

"""Linking what a video says and shows to its app's concepts."""

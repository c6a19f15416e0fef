"""The HTTP API and the player."""

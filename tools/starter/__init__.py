"""Builds the bundled starter model from the model-written tutorials in this folder."""

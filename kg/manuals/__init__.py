"""Manuals: files become passages, and what they state becomes the source `manual`. `lookup` reads them back."""

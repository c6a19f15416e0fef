"""Controls: finding them, and reading their captions and values."""

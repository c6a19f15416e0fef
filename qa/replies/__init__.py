"""Answers of every kind: each source offers replies, and the question's purpose chooses among them."""

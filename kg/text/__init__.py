"""English text: terms, phrases, word lists and embeddings."""

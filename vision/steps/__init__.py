"""Reading what was done: the pointer, what it clicked and chose, and what was typed."""

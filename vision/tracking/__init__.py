"""Following what is on screen through a recording."""

"""Collect what the bundled detector learns from: screenshots of real programs in many looks, icons, fonts, photos."""

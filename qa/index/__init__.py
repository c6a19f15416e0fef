"""An app's concepts, prepared for ranking."""

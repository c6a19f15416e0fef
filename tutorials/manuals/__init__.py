"""Adding and removing manuals, which needs vision for their pictures and matches the app's videos again."""

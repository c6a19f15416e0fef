"""What a page states about its app: menu paths, keys, windows and controls. `pages.statements_of` is the way in."""

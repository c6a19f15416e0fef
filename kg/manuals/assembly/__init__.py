"""From the statements of all of an app's manuals to one set of concepts. `concepts.assemble` is the way in."""

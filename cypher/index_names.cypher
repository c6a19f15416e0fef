// A uniqueness constraint has an index of the same name, so this lists those too.
SHOW INDEXES YIELD name

"""Training the networks. Needs the train extra."""

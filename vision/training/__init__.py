"""Making training images, and training the networks. Needs the train extra."""

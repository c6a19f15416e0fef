"""Drawing labelled screens to train the detector on."""

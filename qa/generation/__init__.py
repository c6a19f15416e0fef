"""Training questions made from an app's graph and videos, for apps that have few labelled ones or none."""

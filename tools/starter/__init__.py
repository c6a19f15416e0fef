"""Builds the bundled starter model from the model-written tutorials in this folder."""

from kg.runtime.threads import sleep_when_idle

# Here, because build.py imports torch as it loads.
sleep_when_idle()

"""Build a pack from a running app through AT-SPI. See docs/harvesting.md."""

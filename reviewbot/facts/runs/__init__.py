"""The sweeps of a pull request on GitHub."""

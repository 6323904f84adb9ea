"""Which weights a launch drafts with, and what it does to their precision."""

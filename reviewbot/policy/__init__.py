"""The typed shape of a policy, one module per section, and its loader."""

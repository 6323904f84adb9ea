"""Common utilities, modelled on known input."""

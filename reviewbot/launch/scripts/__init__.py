"""From a point that runs bash scripts to its launches."""

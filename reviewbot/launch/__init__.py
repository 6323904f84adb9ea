"""From a benchmark point to what it would really run."""

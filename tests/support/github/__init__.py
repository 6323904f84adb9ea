"""Stand-ins for GitHub: one in memory for checks, one over HTTP for the commands."""

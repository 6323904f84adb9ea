"""The retired layout, in which a bash script for each cluster launches every point."""

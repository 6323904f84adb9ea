"""srt-slurm recipes: from a point to the variant that it runs, and from that to launches."""

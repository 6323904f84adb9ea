"""A static interpreter for bash: it works out what a script would run, and runs nothing."""

"""One spelling for what an engine is told, whoever wrote the command."""

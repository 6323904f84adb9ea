"""What a command changes before the server is ready."""

"""The shipped policies and their JSON Schema."""

"""What checks may know about a pull request, computed lazily and once."""

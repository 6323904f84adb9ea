"""Running checks and forming the verdict."""

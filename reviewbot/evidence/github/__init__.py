"""GitHub: the interface that checks see (`port`), and the client behind it."""

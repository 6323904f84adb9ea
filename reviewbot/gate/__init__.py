"""Which sign-off counts, and publishing the comment and the status."""

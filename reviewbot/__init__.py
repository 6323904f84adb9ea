"""Verify CODEOWNER sign-offs on InferenceX pull requests."""

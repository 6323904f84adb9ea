"""Sign-off comments, the checklist template and CODEOWNERS."""

"""From a recipe link to the launches that upstream documents, and how a launch differs."""

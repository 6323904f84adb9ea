"""What a repository declares: configs, points, changelog, golden curves and models."""

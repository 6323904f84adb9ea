"""What maintainers run on a whole repository: baselines, backtests and the doctor."""

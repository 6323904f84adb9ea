"""Which effects and variables of a launch alter the serving stack."""

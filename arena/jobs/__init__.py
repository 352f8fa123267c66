"""The calls that serve every application, and so must choose among them: `resume`, `report` and `solve`."""

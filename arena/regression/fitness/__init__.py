"""The ways to assign fitness to formulas on cases. Each is an evaluator."""

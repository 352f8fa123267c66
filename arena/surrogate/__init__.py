"""An ensemble of SVMs that stands in for costly evaluations, and the checks on whether to believe it."""

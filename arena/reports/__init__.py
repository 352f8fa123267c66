"""Figures, HTML pages and CSV files, and the measuring behind them. Nothing here feeds back into evolution."""

"""What every report is made of: a self-contained HTML page, charts and CSV files."""

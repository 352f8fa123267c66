"""Sweeps: treatments compared over many seeds, on local processes or a Dask cluster."""

"""Where an agent does its work: on this machine, or on a Dask cluster."""

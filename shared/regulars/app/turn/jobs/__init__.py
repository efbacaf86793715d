"""The handler of each kind of job. `table.py` says which is whose."""

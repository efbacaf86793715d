"""One module for each channel. `table.py` lists them, and `entry.py` says what each may state."""

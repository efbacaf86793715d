"""Keeping it running: the sweeper, outages, dead letters and backups."""

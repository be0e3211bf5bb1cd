"""Backups, restores and recovery at start-up."""

"""Forgets sources: first in the tables, then in the files and backups."""

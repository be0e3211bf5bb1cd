"""Builds each executor from the daemon's settings and services."""

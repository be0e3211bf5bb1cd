"""The formats of backups and exports."""

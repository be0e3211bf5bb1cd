"""Kin without a database: rules, judges, channels, the protocol and its clients."""

__version__ = "0.2.0"

"""Counts what the owner and Kin go through together, in the transaction of the event itself."""

"""The connection, transactions and the base classes of tables."""

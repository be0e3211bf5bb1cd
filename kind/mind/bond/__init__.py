"""The bond only rises: it has no decay, no penalty and no needs."""

"""Search ranking: pure rules that score the messages which the store finds for a query."""

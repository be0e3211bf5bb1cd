"""The ways in: the socket, HTTP, the chat platforms and the watched settings files."""

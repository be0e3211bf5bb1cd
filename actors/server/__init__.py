"""The daemon's inputs: the socket, HTTP, the chat platforms and the watched settings files."""

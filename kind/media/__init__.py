"""Turns pictures, speech and files into text. Whatever parses them runs in a subprocess."""

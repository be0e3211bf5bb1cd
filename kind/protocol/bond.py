"""Methods for the bond."""

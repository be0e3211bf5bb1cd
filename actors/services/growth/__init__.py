"""Records proposals about traits, and revokes traits on the owner's word."""

"""What a browser would submit for a form."""

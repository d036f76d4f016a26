"""Plain Qt parts, which know nothing of the radio."""

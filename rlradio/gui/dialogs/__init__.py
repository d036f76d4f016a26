"""Forms and menus, each with the change that it makes."""

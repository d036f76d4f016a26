"""One page for each job. None imports another."""

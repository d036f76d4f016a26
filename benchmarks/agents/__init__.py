"""How well and how fast the agents learn, on simulated listeners and on real histories."""

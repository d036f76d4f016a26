"""The deep track agent: autoencoders, a nearest-neighbour environment and DDPG.

The networks and the environment are written once, for numpy and JAX arrays alike. Training runs
them compiled by JAX; the player and the grading run them in numpy and never import it.
"""

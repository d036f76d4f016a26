"""Control from outside: the local socket and MPRIS."""

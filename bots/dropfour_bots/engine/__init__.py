"""Numba kernels. Importing one takes a while, so only the bots that need it do."""

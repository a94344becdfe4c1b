"""Calling conventions: a Python file, a Kaggle agent or a program, each as a `Bot`."""

"""A worker plays jobs on one core: its bots load, think and restart strictly one after another."""

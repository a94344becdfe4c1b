"""A worker uses one core: its bots load, think and restart strictly one after another."""

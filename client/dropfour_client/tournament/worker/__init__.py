"""A tournament's worker process. It uses one core, so its bots load and think one at a time."""

"""The experiments of the Monte Carlo and learning write-ups, rerun through the real server."""

"""The experiments of the Monte Carlo and learning write-ups, played again."""

"""An author's tools: matches, checks, training, tuning and experiments."""

"""`dropfour check`: whether a bot is fit to play, and how strong it is."""

"""The one host of ordered games: a private server, and the bots that play on it."""

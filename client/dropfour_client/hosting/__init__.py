"""Runs uploaded bots for a server, as an ordinary client with the operator's token."""

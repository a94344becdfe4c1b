"""The commands, the terminal client and the lab. All of it is internal."""

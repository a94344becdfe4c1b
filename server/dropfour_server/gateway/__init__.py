"""The sockets: limits, outboxes and the HTTP routes."""

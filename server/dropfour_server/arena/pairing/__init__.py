"""The ways into a game: the ladder, challenges, invitations, orders and events."""

"""The referee and the ladder. All of it is internal: reach it over the wire."""

"""The root of the exception tree."""


class DropfourError(Exception):
    """Something a user can put right. Its text is one sentence with the cause and the cure."""

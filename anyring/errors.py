"""The one kind of error that users see."""


class Failure(Exception):
    """Its message names the cause, and is printed without a traceback."""

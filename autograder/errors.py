"""The one exception that users see."""


class SeminarError(Exception):
    """Bad input or an unfit machine. The message is one line: the cause, then the remedy."""

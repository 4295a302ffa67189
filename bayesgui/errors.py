"""The one error that users are meant to read."""


class InputError(Exception):
    """Bad input. The message is a sentence that names the cause and, if there is one, a way out."""

"""The package's one exception."""


class InputError(ValueError):
    """A file or an argument cannot be used. The message is one line that names the cause."""

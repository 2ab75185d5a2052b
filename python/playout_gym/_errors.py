"""The package's exception."""


class PlayoutError(RuntimeError):
    """The playout program is missing, has stopped, or speaks another version of the protocol."""

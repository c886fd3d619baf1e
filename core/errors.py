"""The one exception that users are meant to read."""


class GlintError(Exception):
    """Bad input or an impossible request. The message is one plain line that names the cause."""

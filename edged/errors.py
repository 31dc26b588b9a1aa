"""Failures that a user can act on. The command line prints them as one line."""


class EdgedError(Exception):
    """The message names the cause and holds no password."""

    exit_status = 1


class ConfigError(EdgedError):
    """The settings or the arguments are wrong, so trying again would not help."""

    exit_status = 2


class Unavailable(EdgedError):
    """A plugin cannot run with the models at hand; `use: auto` then tries the next one."""

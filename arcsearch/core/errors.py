"""Errors that a user can cause, and so must be able to read."""


class ArcsearchError(Exception):
    """The base of every error that arcsearch raises on purpose."""


class InputError(ArcsearchError):
    """A file or an argument cannot be used. The message names the file, the place and the cause."""


class Undefined(ArcsearchError):
    """An operation has no result for these values, such as the first item of an empty list."""

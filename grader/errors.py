"""The errors that are not a student's fault."""


class UsageError(Exception):
    """A wrong call or unusable input. Shown as one line, with exit status 2."""


class GraderFault(Exception):
    """The grader itself failed. This must never become a student's zero."""

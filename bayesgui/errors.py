"""The errors and the warning that users are meant to read."""


class InputError(ValueError):
    """Bad input. The message is a sentence that names the cause and, if there is one, a way out."""


class NotFittedError(InputError, AttributeError):
    """An estimator was used before `fit`."""


class NoticeWarning(UserWarning):
    """What the window would show as a notice. `kind` is data, match, fit or convergence."""

    def __init__(self, message: str, kind: str = "fit") -> None:
        super().__init__(message)
        self.kind = kind

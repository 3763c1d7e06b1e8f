"""The reader's refusal, and its limits."""

MAX_LENGTH = 300
MAX_NESTING = 20
MAX_EXPONENT = 100


class Unreadable(Exception):
    """The text is not one clear answer.

    `cause` is a key of [unreadable] in the bank's wording, and `word` is the word to name, as typed.
    `likely` reads cleanly and is the likeliest meaning: "0.61" for "0.61 innit".
    """

    def __init__(self, cause: str, word: str = "", likely: str = "") -> None:
        super().__init__(cause)
        self.cause, self.word, self.likely = cause, word, likely


def check_length(typed: str) -> None:
    if len(typed) > MAX_LENGTH:
        raise Unreadable("too-long")

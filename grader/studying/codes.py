"""The short code that opens a student's own paper."""

import re

CODE_LETTERS = "0123456789ABCDEFGHJKMNPQRSTVWXYZ"  # none that is easily misread
CODE_LENGTH = 10
LOOKALIKES = {"O": "0", "I": "1", "L": "1"}
UNKNOWN_CODE = "No paper has that code. Check it against your sheet."


def printed(code: str) -> str:
    return f"{code[:5]}-{code[5:]}"


def typed_code(typed: str) -> str:
    """As it was meant: "7kq2o-mx4lb" is 7KQ20MX41B."""
    return re.sub(r"[^0-9A-Z]", "", typed.upper()).translate(str.maketrans(LOOKALIKES))

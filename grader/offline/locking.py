"""A paper on a public host: its code gives both the name of its file and the key that decrypts it."""

import hashlib
import hmac
from typing import NamedTuple

from cryptography.hazmat.primitives.ciphers.aead import AESGCM

from grader.classroom.assignment import Assignment, Paper
from grader.studying.codes import CODE_LENGTH, CODE_LETTERS

ROUNDS = 50_000  # of PBKDF2, which make each guess at a code slow


def secret(assignment: Assignment, *purpose: str) -> bytes:
    """The same at every export, and not to be found without the assignment's seed."""
    return hmac.digest(assignment.seed.encode(), repr(purpose).encode(), "sha256")


def code_of(assignment: Assignment, paper: Paper) -> str:
    drawn = secret(assignment, "code", paper.key, *(problem.fingerprint for problem in paper.problems))
    return "".join(CODE_LETTERS[byte % len(CODE_LETTERS)] for byte in drawn[:CODE_LENGTH])


class Locked(NamedTuple):
    name: str
    content: bytes


def locked(text: str, code: str, salt: str) -> Locked:
    """paper.js undoes this. The nonce follows the text, so no two texts share one, and an export repeats exactly."""
    stretched = hashlib.pbkdf2_hmac("sha512", code.encode(), salt.encode(), ROUNDS)
    key, name, for_nonce = stretched[:32], stretched[32:48], stretched[48:]
    nonce = hmac.digest(for_nonce, text.encode(), "sha256")[:12]
    return Locked(f"papers/{name.hex()}.bin", nonce + AESGCM(key).encrypt(nonce, text.encode(), None))

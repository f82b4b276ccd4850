"""The random generator of NIST's known-answer program."""

from __future__ import annotations

from cryptography.hazmat.primitives.ciphers import Cipher, algorithms, modes

SEED_BYTES = 48


class Drbg:
    """AES-256 CTR_DRBG, as a randombytes function. Each call also re-keys it."""

    def __init__(self, seed: bytes) -> None:
        self._state = bytes(SEED_BYTES)  # the key, then the counter
        self._advance(0, seed)

    def __call__(self, length: int) -> bytes:
        return self._advance(length, bytes(SEED_BYTES))

    def _advance(self, length: int, seed: bytes) -> bytes:
        counter = (int.from_bytes(self._state[32:], "big") + 1) % 2**128
        cipher = Cipher(algorithms.AES(self._state[:32]), modes.CTR(counter.to_bytes(16, "big")))
        stream = cipher.encryptor().update(bytes(length + -length % 16) + seed)
        self._state = stream[-SEED_BYTES:]
        return stream[:length]


def official_seeds(count: int = 100) -> list[bytes]:
    """The seeds of the first records of every NIST KEM file."""
    source = Drbg(bytes(range(SEED_BYTES)))
    return [source(SEED_BYTES) for _ in range(count)]


def official_messages() -> list[tuple[bytes, bytes]]:
    """The seed and the message of each record of every NIST signature file."""
    source = Drbg(bytes(range(SEED_BYTES)))
    return [(source(SEED_BYTES), source(33 * (count + 1))) for count in range(100)]

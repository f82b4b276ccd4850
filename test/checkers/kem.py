"""The NIST KEM API of a loaded library, on bytes."""

from __future__ import annotations

from typing import Any

from anyring.errors import Failure
from anyring.runners.library import Library
from anyring.schemes import KemScheme
from anyring.simulator.caller import RandomSource, Result

OPERATIONS = ("keypair", "enc", "dec")


class Kem:
    """`last` is the Result of the latest operation."""

    def __init__(self, library: Library, scheme: KemScheme, offset: int = 0) -> None:
        self.library, self.scheme, self.offset = library, scheme, offset
        self.last = Result(0)

    def keypair(self, randombytes: RandomSource) -> tuple[bytes, bytes]:
        pk, sk = bytearray(self.scheme.public_key_bytes), bytearray(self.scheme.secret_key_bytes)
        self.library.randombytes = randombytes
        self._run("keypair", pk, sk)
        return bytes(pk), bytes(sk)

    def enc(self, pk: bytes, randombytes: RandomSource) -> tuple[bytes, bytes]:
        ct, ss = bytearray(self.scheme.ciphertext_bytes), bytearray(self.scheme.shared_secret_bytes)
        self.library.randombytes = randombytes
        self._run("enc", ct, ss, pk)
        return bytes(ct), bytes(ss)

    def dec(self, ct: bytes, sk: bytes) -> bytes:
        ss = bytearray(self.scheme.shared_secret_bytes)
        self._run("dec", ss, ct, sk)
        return bytes(ss)

    def _run(self, operation: str, *buffers: Any) -> None:
        self.last = self.library.call(f"crypto_kem_{operation}", *buffers, offset=self.offset)
        if self.last.value:
            raise Failure(f"crypto_kem_{operation} returned {self.last.value}")

"""A signature scheme of a loaded library, shaped like a Kem so that the same checkers take it."""

import numpy as np

from anyring.errors import Failure

from .kem import Kem
from .secrets import Call

MESSAGE = b"the same message for every secret"


class Signer:
    def __init__(self, library, scheme, offset=0):
        self.library, self.scheme, self.offset = library, scheme, offset

    def keypair(self, randombytes):
        pk, sk = bytearray(self.scheme.public_key_bytes), bytearray(self.scheme.secret_key_bytes)
        self._run("crypto_sign_keypair", randombytes, pk, sk)
        return bytes(pk), bytes(sk)

    def sign(self, sk, randombytes, message=MESSAGE):
        signed, length = bytearray(self.scheme.signature_bytes + len(message)), np.zeros(1, "u8")
        self._run("crypto_sign", randombytes, signed, length, message, len(message), sk)
        return bytes(signed)

    def _run(self, name, randombytes, *arguments):
        self.library.randombytes = randombytes
        self.last = self.library.call(name, *arguments, offset=self.offset)
        if self.last.value:
            raise Failure(f"{name} returned {self.last.value}")


class Signing(Call):
    def run(self, signer):
        return signer.sign(self.sk, self.randombytes)


def calls(signer, count):
    """Verification has no secrets. Many are needed, so that some share their rejections."""
    keypairs = [Call(f"secret {seed}", seed) for seed in range(max(count, 12))]
    signings = [Signing(call.title, call.coins, sk=call.run(signer)[1]) for call in keypairs]
    return {"keypair": keypairs[:count], "sign": signings}


def wrap(library, scheme, offset=0):
    return (Signer if hasattr(scheme, "signature_bytes") else Kem)(library, scheme, offset)

"""ML-KEM and ML-DSA, by independent implementations: the packages kyber-py and dilithium-py."""

from dilithium_py import ml_dsa
from kyber_py import ml_kem


class MlKem:
    """A key that fails its check raises ValueError."""

    def __init__(self, name):
        self._scheme = getattr(ml_kem, name.upper().replace("-", "_"))

    def keypair(self, randombytes):
        return self._scheme.key_derive(randombytes(64))

    def enc(self, pk, randombytes):
        return self._scheme._encaps_internal(pk, randombytes(32))[::-1]

    def dec(self, ct, sk):
        return self._scheme.decaps(sk, ct)


class MlDsa:
    def __init__(self, name):
        self._scheme = getattr(ml_dsa, name.upper().replace("-", "_"))

    def keypair(self, randombytes):
        return self._scheme.key_derive(randombytes(32))

    def sign(self, sk, message, context, randombytes):
        framed = bytes([0, len(context)]) + context + message
        return self._scheme._sign_internal(sk, framed, randombytes(32))

    def verify(self, pk, message, signature, context):
        try:
            return self._scheme.verify(pk, message, signature, ctx=context)
        except (ValueError, IndexError):
            return False

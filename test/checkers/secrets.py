"""Sets of calls that differ only in what is secret."""

import random
from dataclasses import dataclass


@dataclass(frozen=True)
class Call:
    title: str
    coins: int | bytes = 0  # a seed, or one byte to repeat
    pk: bytes = b""
    ct: bytes = b""
    sk: bytes = b""

    @property
    def randombytes(self):
        if isinstance(self.coins, bytes):
            return lambda length: self.coins * length
        return random.Random(self.coins).randbytes

    def run(self, kem):
        if self.sk:
            return kem.dec(self.ct, self.sk)
        return kem.enc(self.pk, self.randombytes) if self.pk else kem.keypair(self.randombytes)


def flipped(data, index, bit=0):
    changed = bytearray(data)
    changed[index] ^= 1 << bit
    return bytes(changed)


def checks_keys(scheme):
    return getattr(scheme, "name", "").startswith("ml-kem")


def calls(kem, count):
    """By operation. `kem` makes the keys and ciphertexts, so the quickest one will do."""
    coins = {f"secret {seed}": seed for seed in range(count)}
    extremes = {"coins of zeros": b"\x00", "coins of ones": b"\xff"}
    keys = [Call(title, seed).run(kem) for title, seed in coins.items()]
    cts = [Call("", seed, pk).run(kem)[0] for seed, (pk, _) in enumerate(keys)]
    (pk, sk), ct, arbitrary = keys[0], cts[0], random.Random(0).randbytes
    # ML-KEM refuses a key whose public part does not match its hash, and may say so.
    kept = sk[sk.index(pk) :] if checks_keys(kem.scheme) else b""
    free = len(sk) - len(kept)
    decapsulations = {
        **{f"valid, key {i}": (cts[i], keys[i][1]) for i in range(count)},
        **{f"wrong key {i}": (ct, keys[i][1]) for i in range(1, count)},
        "first byte altered": (flipped(ct, 0), sk),
        "middle byte altered": (flipped(ct, len(ct) // 2, 7), sk),
        "last byte altered": (flipped(ct, -1, 7), sk),
        "arbitrary ciphertext": (arbitrary(len(ct)), sk),
        "arbitrary secret key": (ct, arbitrary(free) + kept),
        "secret key of zeros": (ct, bytes(free) + kept),
        "secret key of ones": (ct, b"\xff" * free + kept),
    }
    return {
        "keypair": [Call(title, seed) for title, seed in (coins | extremes).items()],
        "enc": [Call(title, seed, pk) for title, seed in (coins | extremes).items()],
        "dec": [Call(title, ct=c, sk=s) for title, (c, s) in decapsulations.items()],
    }

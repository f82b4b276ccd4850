"""SUPERCOP's checksums of a KEM or a signature scheme, computed without SUPERCOP."""

import struct

from cryptography.hazmat.primitives.ciphers import Cipher, algorithms

LOOPS = {"checksumsmall": 8, "checksumbig": 64}
LONGEST_MESSAGE = {"checksumsmall": 128, "checksumbig": 4096}
COLUMNS = [(0, 4, 8, 12), (5, 9, 13, 1), (10, 14, 2, 6), (15, 3, 7, 11)]
ROWS = [(0, 1, 2, 3), (5, 6, 7, 4), (10, 11, 8, 9), (15, 12, 13, 14)]
STEPS = [
    (quarter[(i + 1) % 4], quarter[i], quarter[i - 1], rotation)
    for quarter in COLUMNS + ROWS
    for i, rotation in enumerate((7, 9, 13, 18))
] * 10


def salsa20(key, block, size=32):
    """The first bytes of the block function."""
    start = struct.unpack("<16I", b"expa%bnd 3%b2-by%bte k" % (key[:16], block, key[16:]))
    words = list(start)
    for changed, first, second, rotation in STEPS:
        total = (words[first] + words[second]) & 0xFFFF_FFFF
        words[changed] ^= (total << rotation | total >> 32 - rotation) & 0xFFFF_FFFF
    return struct.pack("<16I", *((words[i] + start[i]) & 0xFFFF_FFFF for i in range(16)))[:size]


class Test:
    """The state of one run: its randomness, its test numbers and its checksum."""

    def __init__(self):
        self.state = self._key = bytes(32)
        self._pool, self._numbers = b"", 0

    def randombytes(self, length):
        while len(self._pool) < length:
            cipher = Cipher(algorithms.ChaCha20(self._key, bytes(16)), None)
            stream = cipher.encryptor().update(bytes(768))
            self._key, self._pool = stream[:32], self._pool + stream[32:]
        taken, self._pool = self._pool[:length], self._pool[length:]
        return taken

    def input(self, length):
        nonces = (struct.pack("<QQ", self._numbers, k) for k in range(-(-length // 64)))
        blocks = [salsa20(b"generate inputs for test vectors", nonce, 64) for nonce in nonces]
        self._numbers += 1
        return b"".join(blocks)[:length]

    def number(self):
        return int.from_bytes(self.input(8), "little")

    def absorb(self, *strings):
        for data in strings:
            whole = len(data) // 16 * 16
            for start in range(0, whole, 16):
                self.state = salsa20(self.state, data[start : start + 16])
            marked = bytes([self.state[0] ^ 1]) + self.state[1:]
            self.state = salsa20(marked, (data[whole:] + b"\x01").ljust(16, b"\x00"))


def _exchange(test, kem, _):
    pk, sk = kem.keypair(test.randombytes)
    ct, ss = kem.enc(pk, test.randombytes)
    test.absorb(pk, sk, ct, ss, kem.dec(ct, sk))
    forged = bytearray(ct)
    for _ in range(3):
        change, place = 1 + test.number() % 255, test.number() % len(ct)
        forged[place] = (forged[place] + change) % 256
        test.absorb(kem.dec(bytes(forged), sk))


def _signing(test, signer, name):
    message = test.input(test.number() % (LONGEST_MESSAGE[name] + 1))
    pk, sk = signer.keypair(test.randombytes)
    test.absorb(pk, sk, signer.sign(sk, test.randombytes, message), message)
    for _ in range(6):  # three forgeries, which are not in the checksum
        test.number()


def checksum(scheme, name):
    test, run = Test(), _signing if hasattr(scheme, "sign") else _exchange
    for _ in range(LOOPS[name]):
        run(test, scheme, name)
    return test.state.hex()

"""Plays the vendor, with `cryptography` and nothing of anyring's: `vendor.py DIR`.

It makes a key and an image, and writes the public key as vendor.pem. Each update is a signature
and then the image: update.bin by ML-DSA, and update_prehash.bin by HashML-DSA.
"""

import hashlib
import os
import sys
from pathlib import Path

from cryptography.hazmat.primitives.asymmetric.mldsa import MLDSA65PrivateKey
from cryptography.hazmat.primitives.serialization import Encoding, PublicFormat

IMAGE_BYTES = 200_000
CONTEXT = b"boot image"
SHA256_IDENTIFIER = bytes.fromhex("0609608648016503040201")  # in DER


def sign_prehash(key, image):
    """`cryptography` has no HashML-DSA, but it signs mu. This is algorithm 4 of FIPS 204."""
    key_hash = hashlib.shake_256(key.public_key().public_bytes_raw()).digest(64)
    message = (
        bytes([1, len(CONTEXT)]) + CONTEXT + SHA256_IDENTIFIER + hashlib.sha256(image).digest()
    )
    return key.sign_mu(hashlib.shake_256(key_hash + message).digest(64))


def main(folder):
    key, image = MLDSA65PrivateKey.generate(), os.urandom(IMAGE_BYTES)
    pem = key.public_key().public_bytes(Encoding.PEM, PublicFormat.SubjectPublicKeyInfo)
    folder.mkdir(parents=True, exist_ok=True)
    (folder / "vendor.pem").write_bytes(pem)
    (folder / "update.bin").write_bytes(key.sign(image, CONTEXT) + image)
    (folder / "update_prehash.bin").write_bytes(sign_prehash(key, image) + image)


if __name__ == "__main__":
    if len(sys.argv) != 2 or sys.argv[1].startswith("-"):
        sys.exit(__doc__)
    main(Path(sys.argv[1]))

"""Plays the vendor and the server, on the host: `prepare.py DIR` writes DIR/update.h.

Everything comes from a fixed seed, so none of these keys is secret.
"""

import random
import sys
from pathlib import Path

from anyring.runners import implementations, library
from anyring.schemes import SCHEMES

IMAGE_BYTES = 200_000
source = random.Random(0)


def call(code, name, *arguments):
    if code.call(name, *arguments).value:
        sys.exit(f"{name} failed")


def keys(name, primitive, seed):
    scheme, code = SCHEMES[name], library.load(implementations.find(f"{name}/ref"))
    pk, sk = bytearray(scheme.public_key_bytes), bytearray(scheme.secret_key_bytes)
    call(code, f"{primitive}_keypair_derand", pk, sk, seed)
    return scheme, code, pk, sk


def signed_image():
    scheme, code, pk, sk = keys("ml-dsa-65", "crypto_sign", source.randbytes(32))
    image, context = source.randbytes(IMAGE_BYTES), b"firmware update"
    signature, length = bytearray(scheme.signature_bytes), bytearray(8)
    message = image, len(image), context, len(context)
    call(code, "crypto_sign_signature_derand", signature, length, *message, bytes(32), sk)
    return {"vendor_key": pk, "context": context, "image": image, "signature": signature}


def handshake():
    seed = source.randbytes(64)
    scheme, code, pk, _ = keys("ml-kem-768", "crypto_kem", seed)
    ciphertext, secret = bytearray(scheme.ciphertext_bytes), bytearray(scheme.shared_secret_bytes)
    call(code, "crypto_kem_enc_derand", ciphertext, secret, pk, source.randbytes(32))
    return {"device_seed": seed, "ciphertext": ciphertext, "server_secret": secret}


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    folder = Path(sys.argv[1])
    folder.mkdir(parents=True, exist_ok=True)
    with (folder / "update.h").open("w") as header:
        for name, data in (signed_image() | handshake()).items():
            print(f"static const uint8_t {name}[] = {{{','.join(map(str, data))}}};", file=header)

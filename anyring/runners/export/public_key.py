"""Reads a public key from a user's file: PEM, DER or raw bytes."""

from __future__ import annotations

import base64
import hashlib
import re
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from cryptography import x509
from cryptography.hazmat import asn1
from cryptography.x509.oid import PublicKeyAlgorithmOID

from anyring.errors import Failure
from anyring.files import MIB, decoded, read_limited
from anyring.schemes import SCHEMES, Lac, MlKem, Scheme

# RFC 9881 and RFC 9935. `cryptography` has no class for ML-KEM-512, so we use its ASN.1 reader.
IDENTIFIERS = {
    "2.16.840.1.101.3.4.3.17": "ml-dsa-44",
    "2.16.840.1.101.3.4.3.18": "ml-dsa-65",
    "2.16.840.1.101.3.4.3.19": "ml-dsa-87",
    "2.16.840.1.101.3.4.4.1": "ml-kem-512",
    "2.16.840.1.101.3.4.4.2": "ml-kem-768",
    "2.16.840.1.101.3.4.4.3": "ml-kem-1024",
}
NIST_ALGORITHMS = bytes.fromhex("060960864801650304")  # how each of those starts in DER
SEED_LENGTHS = (32, 64)  # of the seeds that stand for ML-DSA's and ML-KEM's private keys
SEED_BYTES = 32  # of the matrix's, at one end of a public key
PEM_START = re.compile(r"-----BEGIN ([A-Z0-9 ]{1,40})-----")
PEM_BODY = re.compile(r"-----BEGIN PUBLIC KEY-----([^-]*)-----END PUBLIC KEY-----")
PRIVATE = "which must not go into firmware. Give the public key"
FROM_PRIVATE = f"holds a private key, {PRIVATE}: openssl pkey -in FILE -pubout"
FROM_CERTIFICATE = "is a certificate. Give its key alone: openssl x509 -in FILE -noout -pubkey"


@asn1.sequence
class PublicKeyInfo:
    algorithm: list[asn1.TLV]  # its identifier, and any parameters
    key: asn1.BitString


class Refusal(Exception):
    """Its message goes on from the name of the file."""


@dataclass(frozen=True)
class PublicKey:
    data: bytes
    schemes: list[Scheme]  # several, for raw bytes of a length that they share

    @property
    def title(self) -> str:
        return " or ".join(scheme.name for scheme in self.schemes)


def read(path: Path, wanted: Scheme | None = None) -> PublicKey:
    try:
        key = _decode(path)
        _require_sound(key)
        if wanted and wanted not in key.schemes:
            raise Refusal(f"is a public key of {key.title}, and not of {wanted.name}")
    except Refusal as refusal:
        raise Failure(f"{path} {refusal}") from None
    return PublicKey(key.data, [wanted]) if wanted else key


def _decode(path: Path) -> PublicKey:
    data = read_limited(path, MIB)
    text = decoded(data)
    if not data:
        raise Refusal("is empty")
    if PEM_START.search(text):
        return _from_der(_from_pem(text))
    if _is_der(data):
        return _from_der(data)
    if "".join(text.split()).isprintable() and "\ufffd" not in text:
        raise Refusal(
            "is text, but has no line -----BEGIN PUBLIC KEY-----. If it is hexadecimal or Base64, "
            "turn it into bytes first: xxd -r -p, or base64 -d"
        )
    return _from_raw(data)


def _from_pem(text: str) -> bytes:
    labels = PEM_START.findall(text)
    if any("PRIVATE" in label for label in labels):
        raise Refusal(FROM_PRIVATE)
    if (count := labels.count("PUBLIC KEY")) > 1:
        raise Refusal(f"holds {count} public keys. Give each a file of its own")
    if not count:
        other = f'has the wrong kind of PEM block, "{labels[0]}". It needs "PUBLIC KEY"'
        raise Refusal(FROM_CERTIFICATE if "CERTIFICATE" in labels else other)
    if not (body := PEM_BODY.search(text)):
        raise Refusal("is malformed: no line -----END PUBLIC KEY----- follows its Base64")
    try:
        return base64.b64decode("".join(body[1].split()), validate=True)
    except ValueError:
        raise Refusal("is malformed: its PEM block is not valid Base64") from None


def _is_der(data: bytes) -> bool:
    """Whole, or damaged but with its algorithm. The length alone could be that of a raw key."""
    return NIST_ALGORITHMS in data[:32] or bool(_tags_in_sequence(data))


def _tags_in_sequence(data: bytes) -> list[bytes]:
    with suppress(ValueError):
        return [each.tag_bytes for each in asn1.decode_der(list[asn1.TLV], data)]
    return []


def _from_der(data: bytes) -> PublicKey:
    integer, bit_string, octet_string, sequence = b"\x02", b"\x03", b"\x04", b"\x30"
    tags = _tags_in_sequence(data)
    # A private key starts with its version, and an encrypted one with its cipher.
    if (tags[:1] == [integer] and len(tags) > 2) or tags == [sequence, octet_string]:
        raise Refusal(FROM_PRIVATE)
    if tags == [sequence, sequence, bit_string]:
        raise Refusal(FROM_CERTIFICATE)
    try:
        info = asn1.decode_der(PublicKeyInfo, data)
        identifier = info.algorithm[0].parse(x509.ObjectIdentifier)
    except (ValueError, IndexError):
        raise Refusal(
            "is malformed: it is not one whole public key in DER. Was it cut short, or added to?"
        ) from None
    if identifier.dotted_string not in IDENTIFIERS:
        names = (name for name, each in vars(PublicKeyAlgorithmOID).items() if each == identifier)
        name = next(names, identifier.dotted_string)
        raise Refusal(f"is a key of the wrong algorithm, {name}. It must be ML-DSA or ML-KEM")
    scheme, key = SCHEMES[IDENTIFIERS[identifier.dotted_string]], info.key.as_bytes()
    if len(key) != scheme.public_key_bytes or info.key.padding_bits():
        sizes = f"{len(key)} bytes, where {scheme.name} has {scheme.public_key_bytes}"
        raise Refusal(f"is malformed: its key has {sizes}")
    if len(info.algorithm) > 1:
        raise Refusal(f"is malformed: {scheme.name} takes no parameters")
    return PublicKey(key, [scheme])


def _from_raw(data: bytes) -> PublicKey:
    """Some private keys are as long as another scheme's public key. There the contents decide."""
    public = [each for each in SCHEMES.values() if each.public_key_bytes == len(data)]
    private = [each for each in SCHEMES.values() if each.secret_key_bytes == len(data)]
    if len(data) in SEED_LENGTHS:
        raise Refusal(f"has {len(data)} bytes, like the seed of a private key, {PRIVATE}")
    if public:
        private = [each for each in private if _has_secret_of(each, data)]
    if private:
        names = " or ".join(each.name for each in private)
        raise Refusal(f"looks like a private key of {names}, {PRIVATE}")
    if not public:
        nearest = min(SCHEMES.values(), key=lambda each: abs(each.public_key_bytes - len(data)))
        raise Refusal(
            f"is not PEM or DER, and no public key has {len(data)} bytes. The nearest is that of "
            f"{nearest.name}, with {nearest.public_key_bytes}"
        )
    return PublicKey(data, public)


def _has_secret_of(scheme: Scheme, data: bytes) -> bool:
    if isinstance(scheme, Lac):  # it starts with positions, in 16 bits each
        return 0 < max(_fields(data[: -scheme.public_key_bytes], 16)) < scheme.n
    # The others end in their public key, its hash, and 32 bytes more.
    public_key, digest = data[-64 - scheme.public_key_bytes : -64], data[-64:-32]
    return hashlib.sha3_256(public_key).digest() == digest


def _is_blank(data: bytes) -> bool:
    """Whatever its seed is, at either end."""
    values = set(data[SEED_BYTES:-SEED_BYTES])
    return values <= {0x00, 0xFF} or len(values) == 1


def _require_sound(key: PublicKey) -> None:
    if _is_blank(key.data):
        raise Refusal("is a blank key, as in empty OTP or erased flash. It would protect nothing")
    for scheme in key.schemes:
        if isinstance(scheme, MlKem) and max(_fields(key.data[:-SEED_BYTES], 12)) >= scheme.q:
            raise Refusal(f"is malformed: {scheme.name} needs each coefficient below {scheme.q}")


def _fields(data: bytes, bits: int) -> list[int]:
    whole = int.from_bytes(data, "little")
    return [(whole >> start) % (1 << bits) for start in range(0, 8 * len(data), bits)]

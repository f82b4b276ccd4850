"""`anyring embed`: public keys as users have them, and all that is not one."""

import argparse
import base64
import random
import re
import textwrap

import pytest
from checkers import firmware
from checkers.labels import flaws
from cryptography.hazmat.primitives import serialization as form
from cryptography.hazmat.primitives.asymmetric import ec, ed25519, mldsa, mlkem
from matrix import only_in_full, scheme_of, targets
from scripts import anyring, output_of

from anyring.commands import embed
from anyring.errors import Failure
from anyring.runners.export import plain, public_key
from anyring.runners.implementations import find
from anyring.schemes import SCHEMES

PRIVATE = mldsa.MLDSA65PrivateKey.from_seed_bytes(bytes(range(32)))
RAW = PRIVATE.public_key().public_bytes_raw()


def public(key, encoding):
    return key.public_key().public_bytes(encoding, form.PublicFormat.SubjectPublicKeyInfo)


def private(key, encoding, password=b""):
    cipher = form.BestAvailableEncryption(password) if password else form.NoEncryption()
    return key.private_bytes(encoding, form.PrivateFormat.PKCS8, cipher)


def as_pem(der, label="PUBLIC KEY"):
    body = textwrap.fill(base64.b64encode(der).decode(), 64)
    return f"-----BEGIN {label}-----\n{body}\n-----END {label}-----\n".encode()


def as_der(identifier_end, key, parameters=b""):
    def long(tag, body):
        return bytes([tag, 0x82]) + len(body).to_bytes(2, "big") + body

    algorithm = bytes.fromhex(f"060960864801650304{identifier_end}") + parameters
    return long(0x30, bytes([0x30, len(algorithm)]) + algorithm + long(3, b"\0" + key))


PEM, DER = public(PRIVATE, form.Encoding.PEM), public(PRIVATE, form.Encoding.DER)
CURVE = ec.derive_private_key(7, ec.SECP256R1())


def run(folder, data, *arguments, name="key"):
    """The bytes of the array that it writes."""
    (folder / "given").write_bytes(data)
    parser = argparse.ArgumentParser()
    embed.add_arguments(parser)
    words = [str(folder / "given"), f"--name={name}", "-o", str(folder / "out"), *arguments]
    embed.run(parser.parse_args(words))
    source = (folder / f"out/{name}.c").read_text()
    return bytes.fromhex("".join(re.findall(r"0x(\w\w),", source)))


def keys_of(load_kem, scheme):
    pair = load_kem(f"{scheme}/ref").keypair(random.Random(scheme).randbytes)
    return [bytes(each) for each in pair]


SAVED = {
    "raw": RAW,
    "DER": DER,
    "PEM": PEM,
    "CRLF": PEM.replace(b"\n", b"\r\n"),
    "BOM": b"\xef\xbb\xbf" + PEM,
    "UTF-16": PEM.decode().encode("utf-16"),
    "in a letter": b"Voil\xe0 - the key:\n\n" + PEM + b"-- \nThe vendor",
    "indented": textwrap.indent(PEM.decode(), "    ").encode(),
    "one line": PEM.replace(b"\n", b""),
}


@pytest.mark.parametrize("data", SAVED.values(), ids=SAVED)
def test_each_form_of_a_key_gives_its_bytes(tmp_path, data):
    assert run(tmp_path, data) == RAW


def test_each_identifier_is_that_of_its_scheme(tmp_path, load_kem):
    others = {
        "ml-dsa-44": mldsa.MLDSA44PrivateKey,
        "ml-dsa-87": mldsa.MLDSA87PrivateKey,
        "ml-kem-768": mlkem.MLKEM768PrivateKey,
        "ml-kem-1024": mlkem.MLKEM1024PrivateKey,
    }
    for scheme, kind in others.items():
        key = kind.generate()
        written = run(tmp_path, public(key, form.Encoding.PEM), "--scheme", scheme)
        assert written == key.public_key().public_bytes_raw()
    pk, _ = keys_of(load_kem, "ml-kem-512")  # which `cryptography` lacks
    assert run(tmp_path, as_der("0401", pk), "--scheme", "ml-kem-512") == pk


SHARING_A_LENGTH = ("lightsaber", "lac-128-v3a", "lac-192-v3a", "ml-kem-1024", "ml-dsa-44")


@pytest.mark.parametrize(
    "scheme", [each if each in SHARING_A_LENGTH else only_in_full(each) for each in SCHEMES]
)
def test_a_raw_public_key_is_taken_and_a_raw_private_one_is_not(tmp_path, load_kem, scheme):
    """lac-128's private key is as long as lac-192's public one, and two are as long as
    ml-kem-1024's."""
    pk, sk = keys_of(load_kem, scheme)
    with pytest.raises(Failure, match=f"private key of {scheme},"):
        run(tmp_path, sk)
    assert run(tmp_path, pk) == pk and scheme in (tmp_path / "out/key.h").read_text()


def test_a_length_that_two_schemes_share_names_both(tmp_path):
    run(tmp_path, RAW[:1312])
    assert "firesaber or ml-dsa-44" in (tmp_path / "out/key.h").read_text()
    run(tmp_path, RAW[:1312], "--scheme", "ml-dsa-44")
    assert "firesaber" not in (tmp_path / "out/key.h").read_text()


REFUSED = {
    "private PEM": (private(PRIVATE, form.Encoding.PEM), "private key"),
    "private DER": (private(PRIVATE, form.Encoding.DER), "private key"),
    "encrypted PEM": (private(PRIVATE, form.Encoding.PEM, b"word"), "private key"),
    "encrypted DER": (private(PRIVATE, form.Encoding.DER, b"word"), "private key"),
    "both keys": (PEM + private(PRIVATE, form.Encoding.PEM), "private key"),
    "mislabelled": (as_pem(private(PRIVATE, form.Encoding.DER)), "private key"),
    "seed": (RAW[:32], "seed of a private key"),
    "longer seed": (RAW[:64], "seed of a private key"),
    "zeros": (bytes(1952), "blank"),
    "zeros of a shared length": (bytes(1056), "blank"),
    "erased": (b"\xff" * 1184, "blank"),
    "only a seed": (RAW[:32] + b"\0\xff" * 960, "blank"),
    "only a last seed": (bytes(1152) + RAW[:32], "blank"),
    "blank PEM": (as_pem(as_der("0312", bytes(1952))), "blank"),
    "curve": (public(CURVE, form.Encoding.PEM), "wrong algorithm, EC_PUBLIC_KEY"),
    "Ed25519": (public(ed25519.Ed25519PrivateKey.generate(), form.Encoding.DER), "wrong algorithm"),
    "certificate": (as_pem(DER, "CERTIFICATE"), "openssl x509"),
    "other block": (as_pem(DER, "RSA PUBLIC KEY"), "wrong kind of PEM block"),
    "two keys": (PEM + PEM, "2 public keys"),
    "empty": (b"", "is empty"),
    "no end": (PEM[:-30], "no line -----END"),
    "bad Base64": (PEM.replace(b"MII", b"M*I"), "not valid Base64"),
    "DER as long as a raw key": (DER[:1952], "cut short"),
    "DER and more": (DER + b"\n", "added to"),
    "another set's length": (as_der("0311", RAW), "1952 bytes, where ml-dsa-44 has 1312"),
    "parameters": (as_der("0312", RAW, b"\x05\0"), "no parameters"),
    "coefficient": (b"\x01\x0d" + bytes([1, 2] * 591), "below 3329"),
    "hexadecimal as long as a raw key": (RAW[:976].hex().encode(), "is text"),
    "raw and a line feed": (RAW + b"\n", "1953 bytes. The nearest is that of ml-dsa-65"),
    "huge": (bytes(2 << 20), "larger than 1 MiB"),
}


@pytest.mark.parametrize(("data", "message"), REFUSED.values(), ids=REFUSED)
def test_what_is_no_sound_public_key_is_refused(tmp_path, data, message):
    with pytest.raises(Failure, match=message):
        run(tmp_path, data)
    assert not (tmp_path / "out").exists()


def test_any_flipped_bit_before_the_key_in_der_is_refused(tmp_path):
    for place in range(len(DER) - len(RAW)):
        for bit in range(8):
            damaged = bytearray(DER)
            damaged[place] ^= 1 << bit
            (tmp_path / "key").write_bytes(damaged)
            with pytest.raises(Failure):
                public_key.read(tmp_path / "key")


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["--scheme", "ml-dsa-44"], "of ml-dsa-65, and not of ml-dsa-44"),
        (["--expanded", "ml-kem-768/m4"], "of ml-dsa-65, and not of ml-kem-768"),
        (["--expanded", "ntruhrss701/m4"], "no expanded keys"),
        (["--expanded", "ml-dsa-65"], "did you mean"),
        *((["--name", name], "name") for name in ("../key", "a*/b", "1st", "int", "k\n", "", "ké")),
    ],
)
def test_bad_options_are_refused(tmp_path, arguments, message):
    with pytest.raises(Failure, match=message):
        run(tmp_path, PEM, *arguments)
    assert not (tmp_path / "out").exists()


def test_keys_lie_beside_each_other_and_an_export_and_over_nothing(tmp_path):
    out = tmp_path / "out"
    firmware.export(out, ["ml-dsa-65/m4"])
    for name in ("first_key", "second_key"):
        run(tmp_path, PEM, name=name)
    firmware.export(out, ["ml-dsa-65/m4stack"])
    assert flaws_of(out, "first_key") == flaws_of(out, "second_key") == []
    (out / "first_key.c").write_text("mine")
    for name in ("first_key", "keys"):  # the export has a keys.c
        with pytest.raises(Failure, match="--force"):
            run(tmp_path, PEM, name=name)
    assert (out / "first_key.c").read_text() == "mine" and not (out / "keys.h").exists()
    printed = anyring("embed", tmp_path / "none", "--name", "key", "-o", out, succeeds=False)
    assert "cannot read" in printed


def flaws_of(folder, name):
    return list(flaws({path.name: path.read_text() for path in folder.glob(f"{name}.[ch]")}))


@targets(only="^saber|ml-kem-512|ml-dsa-44", quick="ml-kem-512/(ref|m4stack)")
def test_an_expanded_key_is_the_one_that_any_build_makes(tmp_path, load, load_kem, target):
    each, (pk, _) = find(target), keys_of(load_kem, scheme_of(target))
    written = run(tmp_path, pk, "--expanded", target)
    flags = ("-Os", "-mfloat-abi=soft") if each.instruction_set.home == "sim" else ()
    expected = bytearray(each.expanded_bytes["pk"])
    assert load(target, flags=flags).call(f"{each.primitive}_expand_pk", expected, pk).value == 0
    assert written == expected


def test_a_key_of_another_implementation_or_release_does_not_compile(tmp_path, load_kem):
    run(tmp_path, keys_of(load_kem, "ml-kem-512")[0], "--expanded", "ml-kem-512/m4stack")
    header = "anyring_mlkem512.h"

    def compile_with(target, edit=("", ""), compiler="gcc", **options):
        files = plain.files([find(target)])
        (tmp_path / "anyring_frames.h").write_text(files["anyring_frames.h"])
        (tmp_path / header).write_text(files[header].replace(*edit))
        flags = ["-Wall", "-Wextra", "-pedantic", "-Werror", "-fsyntax-only", f"-I{tmp_path}"]
        return output_of(compiler, *flags, tmp_path / "out/key.c", **options)

    for compiler in ("gcc", "clang", "g++"):
        compile_with("ml-kem-512/m4stack", compiler=compiler)
    assert flaws_of(tmp_path / "out", "key") == [f"key.h names {header}"]
    advice = "run anyring embed again"
    assert advice in compile_with("ml-kem-512/m4", succeeds=False)
    for edit in (("LAYOUT 0x", "LAYOUT 0x1"), ("_EXPANDED_LAYOUT", "_BEFORE_THERE_WAS_ONE")):
        assert advice in compile_with("ml-kem-512/m4stack", edit, succeeds=False)

"""Compare and select together: the select must take whatever flag the compare gives."""

import pytest


@pytest.fixture(params=["saber/ref", "saber/m4"])
def library(request, load):
    return load(request.param, checked=False)


def selected(library, a, b):
    out, replacement = bytearray(b"k" * len(a)), b"z" * len(a)
    library.call(
        "ct_copy_if", out, replacement, len(a), library.call("ct_difference", a, b, len(a)).value
    )
    return bytes(out)


def test_equal_strings_of_every_length_select_nothing(library):
    for length in range(1, 40):
        assert selected(library, bytes(range(length)), bytes(list(range(length)))) == b"k" * length


def test_every_byte_difference_selects_everything(library):
    for position in (0, 7, 18):
        for difference in range(1, 256):
            other = bytes(position) + bytes([difference]) + bytes(18 - position)
            assert selected(library, bytes(19), other) == b"z" * 19


def test_every_single_bit_difference_at_every_length_is_seen(library):
    for length in range(1, 20):
        for bit in range(8 * length):
            other = (1 << bit).to_bytes(length, "little")
            assert selected(library, bytes(length), other) == b"z" * length

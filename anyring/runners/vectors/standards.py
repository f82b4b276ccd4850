"""Test cases of FIPS 203 and 204, as steps for the kat program.

The methods of a Case each add one operation. What an operation must give is a mapping from the
name that the file uses to its value. If that is None, the operation must be refused.
"""

from __future__ import annotations

import hashlib
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field

from anyring.runners.platforms import Target
from anyring.runners.vectors import kat
from anyring.schemes import KemScheme, Scheme

Expected = Mapping[str, bytes | None] | None  # a value of None is not compared
CASES_IN_A_RUN = 40  # so that no run of a simulated board nears its limit
HASHES = {  # by ACVP's name: hashlib's, and the length of a SHAKE's digest
    **{f"SHA2-{n}": (f"sha{n}", ()) for n in (224, 256, 384, 512)},
    **{f"SHA2-512/{n}": (f"sha512_{n}", ()) for n in (224, 256)},
    **{f"SHA3-{n}": (f"sha3_{n}", ()) for n in (224, 256, 384, 512)},
    **{f"SHAKE-{n}": (f"shake_{n}", (n // 4,)) for n in (128, 256)},
}


class Unrunnable(Exception):
    """The case cannot be put to the implementation. The message says why."""


class WrongLength(Unrunnable):
    """The function takes an array of another size."""


@dataclass(frozen=True)
class Step:
    request: str
    expected: Expected = field(default_factory=dict)
    is_optional: bool = False  # the implementation need not have the function

    def problem(self, reply: kat.Reply) -> str:
        """What is wrong with the reply, or an empty string."""
        operation = self.request.partition(" ")[0]
        if reply.unknown and self.is_optional:
            return ""
        if reply.unknown:
            raise Unrunnable(f"the implementation has no function for {operation}")
        if self.expected is None:
            return "" if reply.refused else f"{operation} succeeded, but must be refused"
        if reply.refused:
            return f"{operation} was refused"
        if len(reply.values) != len(self.expected):
            return f"{operation} got a garbled reply"
        for got, (name, value) in zip(reply.values, self.expected.items(), strict=True):
            if value is not None and (problem := kat.difference(got, value)):
                return f"{name} {problem}, from {operation}"
        return ""


@dataclass
class Case:
    name: str  # such as "tcId 7"
    scheme: Scheme
    steps: list[Step] = field(default_factory=list)
    asked: tuple[str, ...] = ()  # the outputs that a response must give

    def load(self, buffer: str, value: bytes, length: int | None = None) -> None:
        """The API takes these as arrays of a fixed size, so no other can be put to it."""
        sizes = {"pk": self.scheme.public_key_bytes, "sk": self.scheme.secret_key_bytes}
        if isinstance(self.scheme, KemScheme):
            sizes["ct"] = self.scheme.ciphertext_bytes
        length = sizes.get(buffer, length)
        if length is not None and len(value) != length:
            raise WrongLength(f"{buffer} has {len(value)} bytes, and the function takes {length}")
        self.steps.append(Step(kat.loading(buffer, value)))

    def _load_text(self, buffer: str, value: bytes, room: int) -> None:
        if len(value) > room:
            raise Unrunnable(f"{buffer} has more than the {room} bytes that can be replayed")
        self.load(buffer, value)

    def ask(self, request: str, expected: Expected) -> None:
        self.steps.append(Step(request, expected))

    def ask_both_ways(self, request: str, expected: Expected) -> None:
        """With the key as it is, and expanded, where the implementation and the key allow that."""
        self.steps.append(Step(f"expanded_{request}", expected, is_optional=True))
        self.ask(request, expected)

    def keypair(self, seed: bytes, expected: Expected) -> None:
        """The keys stay loaded."""
        self.load("coins", seed, 64 if isinstance(self.scheme, KemScheme) else 32)
        self.ask("keypair_derand", expected)

    def encapsulate(self, coins: bytes, expected: Expected) -> None:
        self.load("coins", coins, 32)
        self.ask_both_ways("enc_derand", expected)
        self.ask("check_pk", None if expected is None else {})

    def decapsulate(self, ct: bytes, expected: Expected) -> None:
        self.load("ct", ct)
        self.ask_both_ways("dec", expected)
        self.ask("check_sk", None if expected is None else {})
        if expected is not None:
            self.ask("dec_unchecked", expected)

    def _load_message(self, message: Message, key: str) -> None:
        if message.is_mu:
            self.load("msg", message.text, 64)
            return
        self._load_text("msg", message.text, kat.MESSAGE_ROOM)
        if message.is_framed:  # the API has no function for M', so the program hashes it to mu
            self.ask(f"mu_from_{key}", {})
            return
        self._load_text("ctx", message.context, kat.CONTEXT_ROOM)
        if message.hash_name:
            self.load("hash", message.hash_name.encode())

    def sign(self, message: Message, coins: bytes, expected: Expected) -> None:
        self._load_message(message, "sk")
        self.load("coins", coins, 32)
        self.ask_both_ways(f"sign{message.suffix or '_derand'}", expected)

    def verify(self, message: Message, signature: bytes, valid: bool) -> None:
        """In the program, a signature that is too long takes room from the message."""
        too_long = len(signature) - self.scheme.api_sizes["CRYPTO_BYTES"]
        if too_long > 0 and too_long + len(message.text) > kat.MESSAGE_ROOM:
            raise Unrunnable("the signature and the message are too long to be replayed")
        self._load_message(message, "pk")
        self.load("sm", signature)
        self.ask_both_ways(f"verify{message.suffix}", {} if valid else None)


@dataclass(frozen=True)
class Message:
    """What ML-DSA signs: a text, the digest of one, M' of the internal algorithms, or mu."""

    text: bytes
    context: bytes = b""
    hash_name: str = ""
    is_framed: bool = False
    is_mu: bool = False

    @staticmethod
    def hashed(text: bytes, context: bytes, hash_name: str) -> Message:
        if hash_name not in HASHES:
            raise Unrunnable(f'its hash, "{hash_name}", is unknown')
        algorithm, length = HASHES[hash_name]
        return Message(hashlib.new(algorithm, text).digest(*length), context, hash_name)

    @property
    def suffix(self) -> str:
        if self.is_mu or self.is_framed:
            return "_mu"
        return "_prehash" if self.hash_name else ""


def replies(target: Target, cases: Sequence[Case]) -> Iterator[tuple[Case, list[kat.Reply]]]:
    """Each case, with the reply to each of its steps."""
    for start in range(0, len(cases), CASES_IN_A_RUN):
        batch = cases[start : start + CASES_IN_A_RUN]
        said = iter(kat.ask(target, [step.request for case in batch for step in case.steps]))
        for case in batch:
            yield case, [next(said) for _ in case.steps]


def outcomes(target: Target, cases: Sequence[Case]) -> Iterator[tuple[Case, str | Unrunnable]]:
    """Each case with its first problem, which is an empty string if it passed."""
    for case, said in replies(target, cases):
        try:
            problems = [step.problem(reply) for step, reply in zip(case.steps, said, strict=True)]
        except Unrunnable as reason:
            yield case, reason
        else:
            yield case, next(filter(None, problems), "")

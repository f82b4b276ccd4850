"""What a record with the standards' fields tests: every operation whose inputs it has."""

from __future__ import annotations

import hashlib
from collections.abc import Iterator

from anyring.runners.vectors.rsp import Record
from anyring.runners.vectors.standards import HASHES, Case, Expected, Message, Unrunnable
from anyring.schemes import KemScheme, Scheme

NEEDS = {
    "ml-kem": "d and z, or ek and m, or dk and c",
    "ml-dsa": "xi, or sk, msg and rnd, or pk, msg and sig",
}


def case_of(record: Record, scheme: Scheme) -> Case:
    case, tester = Case(f"record {record.count}", scheme), _Tester(record)
    if isinstance(scheme, KemScheme):
        tester.add_kem_steps(case)
    else:
        tester.add_signature_steps(case)
    if not tester.compares:
        raise Unrunnable(f"it tests nothing: it needs {NEEDS[scheme.family]}, with their outputs")
    if unused := [record.spellings[name] for name in tester.unused]:
        raise Unrunnable(f"nothing tests its {' or '.join(unused)}, since another field is missing")
    return case


def has_draft_key(record: Record) -> bool:
    """The draft of FIPS 203 took the matrix's seed from d alone. The standard adds the rank."""
    values = record.values
    seed = hashlib.sha3_512(values.get("d", b"")).digest()[:32]
    return "d" in values and any(seed in values.get(key, b"") for key in ("pk", "sk"))


def other_readings(record: Record, scheme: Scheme) -> Iterator[Case]:
    """Each verifies the record's signature as one of another function, and is named after that."""
    values = record.values
    if not ("msg" in values and values.keys() & {"sig", "sm"} and values.keys() & {"xi", "pk"}):
        return
    text, context = values["msg"], values.get("ctx", b"")
    messages = {"raw ML-DSA, the standard's Sign_internal": Message(text, is_framed=True)}
    messages |= {f"hashed ML-DSA, with {n}": Message.hashed(text, context, n) for n in HASHES}
    for name, message in messages.items():
        case = Case(name, scheme)
        if "pk" in values:
            case.load("pk", values["pk"])
        else:
            case.keypair(values["xi"], {"pk": None, "sk": None})
        signature = values["sig"] if "sig" in values else values["sm"].removesuffix(text)
        case.verify(message, signature, valid=True)
        yield case


class _Tester:
    """`refused` applies to each operation but key generation, which cannot fail."""

    def __init__(self, record: Record) -> None:
        self.record, self.values = record, record.values
        self.refused = any(self.values.get("refused", b""))
        self.compares = False
        self.unused = [n for n in ("ct", "ss", "ct_n", "ss_n", "sig", "sm") if n in self.values]

    def _has(self, *names: str) -> bool:
        return all(name in self.values for name in names)

    def _use(self, name: str) -> bytes:
        self.unused = [each for each in self.unused if each != name]
        return self.values[name]

    def _outputs(self, *names: str) -> dict[str, bytes | None]:
        self.compares |= any(map(self._has, names))
        return {
            self.record.spellings.get(name, name): self._use(name) if self._has(name) else None
            for name in names
        }

    def _expected(self, *names: str) -> Expected:
        outputs = self._outputs(*names)
        self.compares |= self.refused
        return None if self.refused else outputs

    def _load_keys(self, case: Case, *seeds: str) -> set[str]:
        """Returns which of pk and sk there are. With a seed, NIST's `seed` is ignored."""
        if self._has(*seeds):
            case.keypair(b"".join(self.values[name] for name in seeds), self._outputs("pk", "sk"))
            return {"pk", "sk"}
        if any(map(self._has, seeds)):
            raise Unrunnable(f"it needs both {' and '.join(seeds)}")
        for key in filter(self._has, ("pk", "sk")):
            case.load(key, self.values[key])
        return {"pk", "sk"} & self.values.keys()

    def add_kem_steps(self, case: Case) -> None:
        keys = self._load_keys(case, "d", "z")
        if "pk" in keys and self._has("m"):
            case.encapsulate(self.values["m"], self._expected("ct", "ss"))
        for ct, ss in (("ct", "ss"), ("ct_n", "ss_n")):
            if "sk" in keys and self._has(ct):
                case.decapsulate(self._use(ct), self._expected(ss))

    def add_signature_steps(self, case: Case) -> None:
        keys = self._load_keys(case, "xi")
        if not self._has("msg"):
            return
        message = Message(self.values["msg"], self.values.get("ctx", b""))
        name, signature = self._signature(message.text)
        if "sk" in keys and self._has("rnd") and (self.refused or signature is not None):
            case.sign(message, self.values["rnd"], None if self.refused else {name: signature})
            self._compare_signature()
        if "pk" in keys and signature is not None:
            case.verify(message, signature, valid=not self.refused)
            self._compare_signature()

    def _signature(self, text: bytes) -> tuple[str, bytes | None]:
        """`sm` is the signature, and then the message."""
        if not self._has("sm"):
            return "sig", self.values.get("sig")
        signature = self.values["sm"].removesuffix(text)
        if signature + text != self.values["sm"] or signature != self.values.get("sig", signature):
            raise Unrunnable("its sm is not its signature followed by its msg")
        return "sm", signature

    def _compare_signature(self) -> None:
        self._outputs("sig", "sm")
        self.compares = True

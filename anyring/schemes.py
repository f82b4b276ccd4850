"""The table of parameter sets. backends.py says which implementations each has."""

from __future__ import annotations

from abc import ABC, abstractmethod
from dataclasses import dataclass
from typing import ClassVar

__all__ = [
    "SCHEMES",
    "KemScheme",
    "Lac",
    "MlDsa",
    "MlKem",
    "ModuleLattice",
    "Ntru",
    "Saber",
    "Scheme",
    "SignatureScheme",
]


@dataclass(frozen=True)
class Scheme(ABC):
    """One parameter set."""

    family: ClassVar[str]
    primitive: ClassVar[str]  # SUPERCOP's name for its kind, and the folder that holds it
    shared_folders: ClassVar[tuple[str, ...]] = ()  # of src/schemes/, with other families
    name: str

    @property
    def identifier(self) -> str:
        """The name as it stands in C symbols."""
        return self.name.replace("-", "")

    def symbol_prefix(self, implementation: str) -> str:
        return f"anyring_{self.identifier}_{implementation}_"

    @property
    @abstractmethod
    def macros(self) -> dict[str, int]:
        """What params.h defines."""

    @property
    @abstractmethod
    def public_key_bytes(self) -> int: ...

    @property
    @abstractmethod
    def secret_key_bytes(self) -> int: ...

    def expanded_sizes(self, entry: int, secret: int) -> tuple[int, int]:
        """What the family's expanded.h holds of either key. See `Expanded` in backends.py."""
        raise NotImplementedError(f"{self.family} has no expanded keys")

    @property
    def api_sizes(self) -> dict[str, int]:
        """What api.h defines."""
        return {
            "CRYPTO_PUBLICKEYBYTES": self.public_key_bytes,
            "CRYPTO_SECRETKEYBYTES": self.secret_key_bytes,
        }


@dataclass(frozen=True)
class KemScheme(Scheme):
    """A key encapsulation mechanism."""

    primitive = "crypto_kem"

    @property
    @abstractmethod
    def ciphertext_bytes(self) -> int: ...

    @property
    def shared_secret_bytes(self) -> int:
        return 32

    @property
    def api_sizes(self) -> dict[str, int]:
        return super().api_sizes | {
            "CRYPTO_CIPHERTEXTBYTES": self.ciphertext_bytes,
            "CRYPTO_BYTES": self.shared_secret_bytes,
        }


@dataclass(frozen=True)
class SignatureScheme(Scheme):
    primitive = "crypto_sign"

    @property
    @abstractmethod
    def signature_bytes(self) -> int: ...

    @property
    def api_sizes(self) -> dict[str, int]:
        return super().api_sizes | {"CRYPTO_BYTES": self.signature_bytes}


@dataclass(frozen=True)
class Saber(KemScheme):
    """Round-3 Saber: a module over Z[x]/(x^256 + 1), rounded from 2^13 to 2^10."""

    family = "saber"
    n: ClassVar[int] = 256
    q_bits: ClassVar[int] = 13
    p_bits: ClassVar[int] = 10

    rank: int
    mu: int  # a secret coefficient is the difference of two sums of mu / 2 bits
    t_bits: int  # kept of each coefficient that carries the message

    @property
    def macros(self) -> dict[str, int]:
        return {
            "SABER_N": self.n,
            "SABER_RANK": self.rank,
            "SABER_MU": self.mu,
            "SABER_Q_BITS": self.q_bits,
            "SABER_P_BITS": self.p_bits,
            "SABER_T_BITS": self.t_bits,
        }

    @property
    def public_key_bytes(self) -> int:
        return self.rank * self.n * self.p_bits // 8 + 32

    @property
    def secret_key_bytes(self) -> int:
        return self.rank * self.n * self.q_bits // 8 + self.public_key_bytes + 64

    @property
    def ciphertext_bytes(self) -> int:
        return (self.rank * self.p_bits + self.t_bits) * self.n // 8

    def expanded_sizes(self, entry: int, secret: int) -> tuple[int, int]:
        rows = (self.rank + 1) * self.rank * entry
        return rows + 32, rows + self.rank * secret + 64


@dataclass(frozen=True)
class Ntru(KemScheme):
    """Round-3 NTRU, HPS or HRSS, over Z[x]/(2^q_bits, x^n - 1)."""

    family = "ntru"

    n: int
    q_bits: int
    hrss: bool = False

    @property
    def macros(self) -> dict[str, int]:
        return {"NTRU_N": self.n, "NTRU_Q_BITS": self.q_bits, "NTRU_HRSS": int(self.hrss)}

    @property
    def public_key_bytes(self) -> int:
        return ((self.n - 1) * self.q_bits + 7) // 8

    @property
    def secret_key_bytes(self) -> int:
        return 2 * ((self.n + 3) // 5) + self.public_key_bytes + 32

    @property
    def ciphertext_bytes(self) -> int:
        return self.public_key_bytes


@dataclass(frozen=True)
class Lac(KemScheme):
    """LAC v3a, over Z[x]/(251, x^n + 1), with a shortened BCH code."""

    family = "lac"
    q: ClassVar[int] = 251

    n: int
    half_weight: int  # a short polynomial has this many coefficients +1, and as many -1
    draws: int  # in one batch of the fixed-weight sampler
    message_bytes: int
    parity_bytes: int
    field_polynomial: int
    correctable_errors: int

    @property
    def macros(self) -> dict[str, int]:
        return {
            "LAC_N": self.n,
            "LAC_Q": self.q,
            "LAC_HALF_WEIGHT": self.half_weight,
            "LAC_DRAWS": self.draws,
            "LAC_MESSAGE_BYTES": self.message_bytes,
            "LAC_PARITY_BYTES": self.parity_bytes,
            "LAC_FIELD_POLYNOMIAL": self.field_polynomial,
            "LAC_CORRECTABLE_ERRORS": self.correctable_errors,
        }

    @property
    def public_key_bytes(self) -> int:
        return 32 + self.n

    @property
    def secret_key_bytes(self) -> int:
        return 4 * self.half_weight + self.public_key_bytes

    @property
    def ciphertext_bytes(self) -> int:
        return self.n + 8 * (self.message_bytes + self.parity_bytes)

    @property
    def shared_secret_bytes(self) -> int:
        return self.message_bytes


@dataclass(frozen=True)
class ModuleLattice(Scheme):
    """A scheme over Z[x]/(q, x^256 + 1), whose standard fixes the NTT."""

    shared_folders = ("ml-common",)
    n: ClassVar[int] = 256
    q: ClassVar[int]
    root: ClassVar[int]  # of unity, of order 2^(layers + 1)
    layers: ClassVar[int]
    coefficient_bits: ClassVar[int]

    @property
    def ring_macros(self) -> dict[str, int]:
        radix = 1 << self.coefficient_bits
        return {
            "ML_N": self.n,
            "ML_Q": self.q,
            "ML_LAYERS": self.layers,
            "ML_COEFFICIENT_BITS": self.coefficient_bits,
            "ML_Q_INVERSE": pow(self.q, -1, radix),
            "ML_RADIX": radix % self.q,
            "ML_RADIX_SQUARED": radix * radix % self.q,
        }


@dataclass(frozen=True)
class MlKem(ModuleLattice, KemScheme):
    """FIPS 203."""

    family = "ml-kem"
    q, root, layers, coefficient_bits = 3329, 17, 7, 16

    k: int
    eta1: int
    du: int
    dv: int

    @property
    def macros(self) -> dict[str, int]:
        own = {
            "ML_K": self.k,
            "ML_ETA1": self.eta1,
            "ML_ETA2": 2,
            "ML_DU": self.du,
            "ML_DV": self.dv,
        }
        return self.ring_macros | own

    @property
    def public_key_bytes(self) -> int:
        return 384 * self.k + 32

    @property
    def secret_key_bytes(self) -> int:
        return 768 * self.k + 96

    @property
    def ciphertext_bytes(self) -> int:
        return 32 * (self.du * self.k + self.dv)

    def expanded_sizes(self, entry: int, secret: int) -> tuple[int, int]:
        matrix = self.k * self.k * entry
        return matrix + self.public_key_bytes + 32, matrix + self.secret_key_bytes


@dataclass(frozen=True)
class MlDsa(ModuleLattice, SignatureScheme):
    """FIPS 204."""

    family = "ml-dsa"
    q, root, layers, coefficient_bits = 8380417, 1753, 8, 32

    k: int
    columns: int  # the standard's l
    eta: int
    tau: int
    gamma1_bits: int
    high_values: int  # (q - 1) / (2 gamma2)
    omega: int
    challenge_bytes: int

    @property
    def macros(self) -> dict[str, int]:
        return self.ring_macros | {
            "ML_K": self.k,
            "ML_L": self.columns,
            "ML_ETA": self.eta,
            "ML_TAU": self.tau,
            "ML_GAMMA1_BITS": self.gamma1_bits,
            "ML_HIGH_VALUES": self.high_values,
            "ML_OMEGA": self.omega,
            "ML_CHALLENGE_BYTES": self.challenge_bytes,
        }

    @property
    def public_key_bytes(self) -> int:
        return 32 + 320 * self.k

    @property
    def secret_key_bytes(self) -> int:
        return 128 + 32 * (2 * self.eta).bit_length() * (self.k + self.columns) + 416 * self.k

    @property
    def signature_bytes(self) -> int:
        response = 32 * (self.gamma1_bits + 1) * self.columns
        return self.challenge_bytes + response + self.omega + self.k

    def expanded_sizes(self, entry: int, secret: int) -> tuple[int, int]:
        matrix = self.k * self.columns * entry
        return matrix + self.k * entry + 64, matrix + self.k * secret + self.secret_key_bytes


SCHEMES: dict[str, Scheme] = {
    scheme.name: scheme
    for scheme in (
        Saber("lightsaber", rank=2, mu=10, t_bits=3),
        Saber("saber", rank=3, mu=8, t_bits=4),
        Saber("firesaber", rank=4, mu=6, t_bits=6),
        Ntru("ntruhps2048509", n=509, q_bits=11),
        Ntru("ntruhps2048677", n=677, q_bits=11),
        Ntru("ntruhrss701", n=701, q_bits=13, hrss=True),
        Ntru("ntruhps4096821", n=821, q_bits=12),
        Lac(
            "lac-128-v3a",
            n=512,
            half_weight=128,
            draws=590,
            message_bytes=16,
            parity_bytes=8,
            field_polynomial=0x11D,
            correctable_errors=8,
        ),
        Lac(
            "lac-192-v3a",
            n=1024,
            half_weight=128,
            draws=495,
            message_bytes=32,
            parity_bytes=9,
            field_polynomial=0x211,
            correctable_errors=8,
        ),
        Lac(
            "lac-256-v3a",
            n=1024,
            half_weight=192,
            draws=815,
            message_bytes=32,
            parity_bytes=23,
            field_polynomial=0x211,
            correctable_errors=20,
        ),
        MlKem("ml-kem-512", k=2, eta1=3, du=10, dv=4),
        MlKem("ml-kem-768", k=3, eta1=2, du=10, dv=4),
        MlKem("ml-kem-1024", k=4, eta1=2, du=11, dv=5),
        MlDsa(
            "ml-dsa-44",
            k=4,
            columns=4,
            eta=2,
            tau=39,
            gamma1_bits=17,
            high_values=44,
            omega=80,
            challenge_bytes=32,
        ),
        MlDsa(
            "ml-dsa-65",
            k=6,
            columns=5,
            eta=4,
            tau=49,
            gamma1_bits=19,
            high_values=16,
            omega=55,
            challenge_bytes=48,
        ),
        MlDsa(
            "ml-dsa-87",
            k=8,
            columns=7,
            eta=2,
            tau=60,
            gamma1_bits=19,
            high_values=16,
            omega=75,
            challenge_bytes=64,
        ),
    )
}

"""The table of functions. api.h, the exports' headers and libanyring's all come from it."""

from __future__ import annotations

from dataclasses import dataclass

from anyring.schemes import Scheme

KEM, SIGNATURE = "crypto_kem", "crypto_sign"


@dataclass(frozen=True)
class Function:
    """One function of api.h. Each returns an int."""

    name: str
    parameters: str
    comment: str = ""
    member: str = ""  # its name in libanyring, if it is there
    families: tuple[str, ...] = ()  # that have it, if not all of its kind do
    in_library: str = ""  # an expression that libanyring calls in its place

    @property
    def primitive(self) -> str:
        return KEM if self.name.startswith(KEM) else SIGNATURE

    @property
    def must_check(self) -> bool:
        """A failure in the earlier steps of mu makes its last step fail too."""
        return not self.member.startswith(("mu_init", "mu_update"))

    @property
    def arguments(self) -> str:
        return ", ".join(each.split()[-1].lstrip("*") for each in self.parameters.split(", "))


@dataclass(frozen=True)
class Operation:
    """One of the three jobs of a scheme. Each has a figure for its time, and one for its stack."""

    name: str
    label: str  # in what the programs print
    buffers: str  # the macro of backend.h that gives the bytes of its buffers
    copied: str  # the bytes of its private copy, as a size of api.h without "CRYPTO_"


OPERATIONS = {
    KEM: (
        Operation("keypair", "keypair", "BACKEND_KEYPAIR_BYTES", "PUBLICKEYBYTES"),
        Operation("enc", "encaps", "BACKEND_ENCAPSULATE_BYTES", "CIPHERTEXTBYTES"),
        Operation("dec", "decaps", "BACKEND_DECAPSULATE_BYTES", "CIPHERTEXTBYTES"),
    ),
    SIGNATURE: (
        Operation("keypair", "keypair", "BACKEND_KEYPAIR_BYTES", "PUBLICKEYBYTES"),
        Operation("sign", "sign", "BACKEND_SIGN_BYTES", "BYTES"),
        Operation(
            "verify", "verify", "BACKEND_VERIFY_BYTES", "BYTES + 448"
        ),  # with SIGN_OPEN_BYTES
    ),
}

RULES = (
    "Each function returns 0 on success, and -1 on failure. Byte arrays may have any alignment. "
    "An output may overlap any input, and the result is the same. Two outputs must not overlap, "
    "and nothing may overlap an expanded key. Unless ANYRING_EXCLUSIVE_BUFFERS is defined, others "
    "may watch or change a ciphertext, a signature, or a public key that is being made, during "
    "the call."
)
EXPANDED_KEYS = (
    "An expanded key saves the work that depends only on the key, and gives the same answers. It "
    "holds no pointer, and once made it is only read. It is no storage format: any other "
    "implementation or release refuses it, and every function refuses one whose expansion failed."
)
KEYS = "uint8_t *pk, uint8_t *sk"
PK, SK = "const uint8_t *pk", "const uint8_t *sk"
SEED, COINS = "const uint8_t *seed", "const uint8_t *coins"
SENT, RECEIVED = "uint8_t *ct, uint8_t *ss", "uint8_t *ss, const uint8_t *ct"
MESSAGE, CONTEXT = "const uint8_t *m, size_t mlen", "const uint8_t *ctx, size_t ctxlen"
SIGNING, VERIFYING = "uint8_t *sig, size_t *siglen", "const uint8_t *sig, size_t siglen"
ATTACHING = f"uint8_t *sm, size_t *smlen, {MESSAGE}"
OPENING = "uint8_t *m, size_t *mlen, const uint8_t *sm, size_t smlen"
DIGEST = "const uint8_t *digest, size_t digestlen, const char *hash"
MU, STATE = "const uint8_t *mu", "anyring_mu_state *state"
KEM_EPK, KEM_ESK = "crypto_kem_expanded_pk *epk", "crypto_kem_expanded_sk *esk"
EPK, ESK = "crypto_sign_expanded_pk *epk", "crypto_sign_expanded_sk *esk"
ML_KEM, ML_DSA, EXPANDING = ("ml-kem",), ("ml-dsa",), ("ml-kem", "saber")

# libanyring's members are in this order, so a new row with one goes last of its kind.
# fmt: off
FUNCTIONS = [
    Function("crypto_kem_keypair", KEYS,
        "A failure of any of these three zeroes its outputs. A forged ciphertext is none: it gives "
        "a secret that the sender does not know.",
        "keypair"),
    Function("crypto_kem_enc", f"{SENT}, {PK}", "", "encapsulate"),
    Function("crypto_kem_dec", f"{RECEIVED}, {SK}", "", "decapsulate"),
    Function("crypto_kem_keypair_derand", f"{KEYS}, {SEED}",
        "The keys of a secret seed of 64 bytes: d, and then z.",
        "keypair_derand", ML_KEM),
    Function("crypto_kem_enc_derand", f"{SENT}, {PK}, {COINS}",
        "With 32 coins, FIPS 203's m. They must be secret, random, and used once.",
        "encapsulate_derand", ML_KEM),
    Function("crypto_kem_check_pk", PK,
        "The checks that encapsulation and decapsulation make of their keys, on their own.",
        "check_pk", ML_KEM),
    Function("crypto_kem_check_sk", SK, "", "check_sk", ML_KEM),
    Function("crypto_kem_dec_unchecked", f"{RECEIVED}, {SK}",
        "Faster, for a key that has passed its check or has just been made.",
        "decapsulate_unchecked", ML_KEM),
    Function("crypto_kem_expand_pk", f"{KEM_EPK}, {PK}",
        f"{EXPANDED_KEYS} Expanding makes the key's checks. Wipe a secret one when you are done.",
        "expand_pk", EXPANDING),
    Function("crypto_kem_expand_sk", f"{KEM_ESK}, {SK}", "", "expand_sk", EXPANDING),
    Function("crypto_kem_enc_expanded", f"{SENT}, const {KEM_EPK}",
        "", "encapsulate_expanded", EXPANDING),
    Function("crypto_kem_dec_expanded", f"{RECEIVED}, const {KEM_ESK}",
        "", "decapsulate_expanded", EXPANDING),
    Function("crypto_kem_keypair_expanded", f"uint8_t *pk, {KEM_ESK}, {SEED}",
        "A new key that is expanded at once, for little more than its own cost. The seed has 64 "
        "bytes, and is drawn if it is NULL.",
        "keypair_expanded", ML_KEM),
    Function("crypto_kem_enc_expanded_derand", f"{SENT}, const {KEM_EPK}, {COINS}",
        "", "encapsulate_expanded_derand", ML_KEM),

    Function("crypto_sign_keypair", KEYS, "", "keypair"),
    Function("crypto_sign", f"{ATTACHING}, {SK}", "The signature, then the message."),
    Function("crypto_sign_ctx", f"{ATTACHING}, {CONTEXT}, {SK}"),
    Function("crypto_sign_open", f"{OPENING}, {PK}", "Writes m only if the signature is valid."),
    Function("crypto_sign_open_ctx", f"{OPENING}, {CONTEXT}, {PK}"),
    Function("crypto_sign_signature", f"{SIGNING}, {MESSAGE}, {SK}",
        "The signature alone. In a form that takes no context, that is empty."),
    Function("crypto_sign_signature_ctx", f"{SIGNING}, {MESSAGE}, {CONTEXT}, {SK}",
        "A context has at most 255 bytes, and may be NULL if it has none.",
        "sign"),
    Function("crypto_sign_verify", f"{VERIFYING}, {MESSAGE}, {PK}"),
    Function("crypto_sign_verify_ctx", f"{VERIFYING}, {MESSAGE}, {CONTEXT}, {PK}", "", "verify"),
    Function("crypto_sign_keypair_derand", f"{KEYS}, {SEED}",
        "The keys of a secret seed of 32 bytes.",
        "keypair_derand", ML_DSA),
    Function("crypto_sign_check_sk", SK,
        "Whether the parts of a secret key agree. It takes as long as key generation.",
        "check_sk", ML_DSA),
    Function("crypto_sign_signature_derand", f"{SIGNING}, {MESSAGE}, {CONTEXT}, {COINS}, {SK}",
        "With 32 coins, FIPS 204's rnd. Here and below, 32 zeros give the deterministic form, and "
        "NULL draws the coins. But outside libanyring this one refuses NULL, so that it links "
        "without a random source.",
        "sign_derand", ML_DSA,
        in_library="coins != NULL\n"
        "        ? crypto_sign_signature_derand(sig, siglen, m, mlen, ctx, ctxlen, coins, sk)\n"
        "        : crypto_sign_signature_ctx(sig, siglen, m, mlen, ctx, ctxlen, sk)"),
    Function("crypto_sign_signature_mu", f"{SIGNING}, {MU}, {COINS}, {SK}",
        "From mu, the 64 bytes that stand for a public key, a context and a message.",
        "sign_mu", ML_DSA),
    Function("crypto_sign_verify_mu", f"{VERIFYING}, {MU}, {PK}", "", "verify_mu", ML_DSA),
    Function("crypto_sign_mu_init_pk", f"{STATE}, {CONTEXT}, {PK}",
        "mu from a message in pieces: init with either key, update any number of times, and "
        "final. A state that is not between a good init and its final is refused.",
        "mu_init_pk", ML_DSA),
    Function("crypto_sign_mu_init_sk", f"{STATE}, {CONTEXT}, {SK}", "", "mu_init_sk", ML_DSA),
    Function("crypto_sign_mu_update", f"{STATE}, {MESSAGE}", "", "mu_update", ML_DSA),
    Function("crypto_sign_mu_final", f"uint8_t *mu, {STATE}", "", "mu_final", ML_DSA),
    Function("crypto_sign_signature_prehash", f"{SIGNING}, {DIGEST}, {CONTEXT}, {COINS}, {SK}",
        'HashML-DSA, from a digest and the name of its hash, such as "SHA2-256", "SHA3-512" or '
        '"SHAKE-128". An unknown name, or a digest of another length, is refused.',
        "sign_prehash", ML_DSA),
    Function("crypto_sign_verify_prehash", f"{VERIFYING}, {DIGEST}, {CONTEXT}, {PK}",
        "", "verify_prehash", ML_DSA),
    Function("crypto_sign_check_pk", PK,
        "Refuses a blank key, as in empty OTP or erased flash, under which anyone can forge a "
        "signature. Verification with a plain key stays as FIPS 204 has it, and does not.",
        "check_pk", ML_DSA),
    Function("crypto_sign_expand_pk", f"{EPK}, {PK}",
        f"{EXPANDED_KEYS} Expanding makes the key's check. Wipe a secret one when you are done.",
        "expand_pk", ML_DSA),
    Function("crypto_sign_expand_sk", f"{ESK}, {SK}", "", "expand_sk", ML_DSA),
    Function("crypto_sign_signature_expanded",
        f"{SIGNING}, {MESSAGE}, {CONTEXT}, {COINS}, const {ESK}",
        "", "sign_expanded", ML_DSA),
    Function("crypto_sign_verify_expanded", f"{VERIFYING}, {MESSAGE}, {CONTEXT}, const {EPK}",
        "", "verify_expanded", ML_DSA),
    Function("crypto_sign_signature_mu_expanded", f"{SIGNING}, {MU}, {COINS}, const {ESK}",
        "", "sign_mu_expanded", ML_DSA),
    Function("crypto_sign_verify_mu_expanded", f"{VERIFYING}, {MU}, const {EPK}",
        "", "verify_mu_expanded", ML_DSA),
    Function("crypto_sign_mu_init_expanded_pk", f"{STATE}, {CONTEXT}, const {EPK}",
        "", "mu_init_expanded_pk", ML_DSA),
    Function("crypto_sign_mu_init_expanded_sk", f"{STATE}, {CONTEXT}, const {ESK}",
        "", "mu_init_expanded_sk", ML_DSA),
    Function("crypto_sign_signature_prehash_expanded",
        f"{SIGNING}, {DIGEST}, {CONTEXT}, {COINS}, const {ESK}",
        "", "sign_prehash_expanded", ML_DSA),
    Function("crypto_sign_verify_prehash_expanded",
        f"{VERIFYING}, {DIGEST}, {CONTEXT}, const {EPK}",
        "", "verify_prehash_expanded", ML_DSA),
]
# fmt: on


def functions_of(scheme: Scheme) -> list[Function]:
    of_its_kind = (each for each in FUNCTIONS if each.primitive == scheme.primitive)
    return [each for each in of_its_kind if scheme.family in each.families or not each.families]

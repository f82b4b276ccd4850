/* The signing loop, on whichever transforms and packing are linked. */
#include "backend.h"

#include "challenge.h"
#include "encoding.h"
#include "numbered.h"
#include "products.h"
#include "rounding.h"
#include "sample.h"
#include "verdict.h"

typedef struct {
    const uint8_t *seed, *mask_seed;
    poly matrix[KEPT_ROWS * ML_L];
    poly s1[ML_L], s2[ML_K], t0[ML_K]; /* transformed */
} signing_key;

static void load_key(signing_key *key, const uint8_t *sk) {
    hash_queue queue;

    for (size_t i = 0; i < ML_L + ML_K; i++) {
        poly *secret = i < ML_L ? &key->s1[i] : &key->s2[i - ML_L];
        unpack_secret(secret, sk, i);
        ntt_forward(secret->at);
    }
    for (size_t i = 0; i < ML_K; i++) {
        unpack_below(&key->t0[i], sk + SK_T0 + i * POLY_BYTES(T0_BITS), T0_TOP, T0_BITS);
        ntt_forward(key->t0[i].at);
    }
    key->seed = sk;
    if (KEPT_ROWS == ML_K) {
        queue_init(&queue);
        sample_matrix(key->matrix, 0, ML_K, key->seed, &queue);
    }
}

/* ExpandMask (algorithm 34), for the attempt with this number. */
static CT_NOINLINE void sample_mask(poly *y, const uint8_t *seed, size_t attempt) {
    uint8_t inputs[ML_L][DIGEST_BYTES + 2], bytes[ML_L][POLY_BYTES(Z_BITS)];
    hash_queue queue;

    queue_init(&queue);
    for (size_t i = 0; i < ML_L; i++) {
        numbered(inputs[i], seed, DIGEST_BYTES, attempt * ML_L + i);
        queue_shake256(&queue, bytes[i], sizeof bytes[i], inputs[i], sizeof inputs[i]);
    }
    for (size_t i = 0; i < ML_L; i++) {
        queue_wait(&queue, bytes[i]);
        unpack_below(&y[i], bytes[i], GAMMA1, Z_BITS);
    }
}

/* w = A y, as its high and low bits. */
static CT_NOINLINE void commit(poly *high, poly *low, const poly *y, signing_key *key) {
    poly transformed[ML_L];
    hash_queue queue;

    for (size_t i = 0; i < ML_L; i++) {
        transformed[i] = y[i];
        ntt_forward(transformed[i].at);
    }
    for (size_t row = 0; row < ML_K; row++) {
        if (KEPT_ROWS < ML_K) {
            queue_init(&queue);
            sample_matrix(key->matrix, row, 1, key->seed, &queue);
        }
        inner_product(&low[row], key->matrix + (KEPT_ROWS < ML_K ? 0 : row * ML_L), transformed);
        ntt_inverse(low[row].at);
        decompose(&high[row], &low[row]);
    }
}

/* a += sign c b, for transformed c and b whose product is small enough to come out exactly. */
static void add_product(poly *a, coefficient sign, const poly *c, const poly *b, poly *product) {
    ntt_product(product->at, c->at, b->at);
    ntt_inverse(product->at);
    EACH_COEFFICIENT(i) {
        a->at[i] += sign * product->at[i];
    }
}

/* MakeHint (algorithm 39): turns each of ML_K low parts, with its error added, into hints. Only the
 * verdict, whether there are more than ML_OMEGA, becomes public. */
#define too_many_hints NAMESPACE(too_many_hints)
CT_NOINLINE int too_many_hints(poly *restrict low, const poly *restrict high) {
    uint32_t count = 0;
    for (size_t row = 0; row < ML_K; row++) {
        EACH_COEFFICIENT(i) { /* it stays put in (-GAMMA2, GAMMA2], or at -GAMMA2 under a zero */
            coefficient x = low[row].at[i], has_high = -high[row].at[i] >> 31;
            uint32_t hint = (uint32_t)((GAMMA2 - x) | (x + GAMMA2 + has_high)) >> 31;
            low[row].at[i] = (coefficient)hint;
            count += hint;
        }
    }
    return verdict(ML_OMEGA - count);
}

/* HintBitPack (algorithm 20). The hints of an accepted attempt are part of its signature. */
#define pack_hints NAMESPACE(pack_hints)
CT_NOINLINE void pack_hints(uint8_t *out, const poly *hints) {
    size_t count = 0;

    ct_declassify(hints, ML_K * sizeof(poly)); /* they are about to be published */
    memset(out, 0, HINT_BYTES);
    for (size_t row = 0; row < ML_K; row++) {
        EACH_COEFFICIENT(i) {
            if (hints[row].at[i]) {
                out[count++] = (uint8_t)i;
            }
        }
        out[ML_OMEGA + row] = (uint8_t)count;
    }
}

/* Returns non-zero if the attempt is rejected. The likeliest cause is tried first. */
static int attempt(uint8_t *signature, commitment *committed, signing_key *key, size_t number) {
    uint8_t challenge[ML_CHALLENGE_BYTES];
    poly y[ML_L], high[ML_K], low[ML_K], c, product;

    sample_mask(y, key->mask_seed, number);
    commit(high, low, y, key);
    for (size_t row = 0; row < ML_K; row++) {
        pack(committed->high_bits[row], &high[row], HIGH_BITS);
    }
    shake256(challenge, sizeof challenge, (const uint8_t *)committed, sizeof *committed);
    ct_declassify(challenge, sizeof challenge); /* a hash, of the mask and not of the key */
    sample_challenge(&c, challenge);
    ntt_forward(c.at);

    for (size_t row = 0; row < ML_K; row++) {
        add_product(&low[row], -1, &c, &key->s2[row], &product);
        if (exceeds(&low[row], GAMMA2 - BETA)) {
            return 1;
        }
    }
    for (size_t i = 0; i < ML_L; i++) {
        add_product(&y[i], 1, &c, &key->s1[i], &product);
        if (exceeds(&y[i], GAMMA1 - BETA)) {
            return 1;
        }
    }
    for (size_t row = 0; row < ML_K; row++) {
        add_product(&low[row], 1, &c, &key->t0[row], &product);
        if (exceeds(&product, GAMMA2)) {
            return 1;
        }
    }
    if (too_many_hints(low, high)) {
        return 1;
    }

    memcpy(signature, challenge, sizeof challenge);
    for (size_t i = 0; i < ML_L; i++) {
        pack_below(signature + SIGNATURE_Z + i * POLY_BYTES(Z_BITS), &y[i], GAMMA1, Z_BITS);
    }
    pack_hints(signature + SIGNATURE_HINTS, low);
    return 0;
}

int sign_attempts(uint8_t *signature, const uint8_t *mu, const uint8_t *mask_seed,
                  const uint8_t *sk) {
    commitment committed;
    signing_key key;

    load_key(&key, sk);
    key.mask_seed = mask_seed;
    memcpy(committed.mu, mu, DIGEST_BYTES);
    for (size_t number = 0; number < MOST_ATTEMPTS; number++) {
        if (attempt(signature, &committed, &key, number) == 0) {
            return 0;
        }
    }
    return -1;
}

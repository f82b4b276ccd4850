/* ML-DSA of FIPS 204: the pure, hedged form, with context strings. */
#include "sign.h"

#include "backend.h"
#include "coins.h"
#include "encoding.h"
#include "rounding.h"
#include "sample.h"

#define T0_TOP (1 << (T0_BITS - 1))
#define MOST_ATTEMPTS 1024 /* a sound key needs more with a probability below 2^-256 */

/* What the challenge's seed hashes. */
typedef struct {
    uint8_t digest[DIGEST_BYTES], high_bits[ML_K][POLY_BYTES(HIGH_BITS)];
} commitment;

typedef struct {
    const uint8_t *seed;
    poly matrix[KEPT_ROWS * ML_L];
    poly s1[ML_L], s2[ML_K], t0[ML_K]; /* transformed */
    uint8_t mask_seed[DIGEST_BYTES];
} signing_key;

/* The back end sees a vector as one array. */
static void inner_product(poly *out, const poly *row, const poly *column) {
    ntt_inner_product(out->at, (const coefficient *)row, (const coefficient *)column);
}

/* a += sign c b, for transformed c and b whose product is small enough to come out exactly. */
static void add_product(poly *a, coefficient sign, const poly *c, const poly *b, poly *product) {
    ntt_product(product->at, c->at, b->at);
    ntt_inverse(product->at);
    EACH_COEFFICIENT(i) {
        a->at[i] += sign * product->at[i];
    }
}

static void hash_message(uint8_t *digest, const uint8_t *pk_hash, const sign_message *message) {
    const uint8_t frame[2] = {0, (uint8_t)message->context_length};
    shake256incctx xof;

    shake256_inc_init(&xof);
    shake256_inc_absorb(&xof, pk_hash, DIGEST_BYTES);
    shake256_inc_absorb(&xof, frame, sizeof frame);
    if (message->context_length > 0) {
        shake256_inc_absorb(&xof, message->context, message->context_length);
    }
    if (message->length > 0) {
        shake256_inc_absorb(&xof, message->text, message->length);
    }
    shake256_inc_finalize(&xof);
    shake256_inc_squeeze(digest, DIGEST_BYTES, &xof);
    shake256_inc_ctx_release(&xof);
}

/* Two rows at a time, since ML_L may be odd and streams run in pairs. ML_K is even. */
static const poly *matrix_row(poly *rows, size_t row, const uint8_t *seed, hash_queue *queue) {
    if (row % 2 == 0) {
        sample_matrix(rows, row, 2, seed, queue);
    }
    return rows + row % 2 * ML_L;
}

int sign_keypair(uint8_t *pk, uint8_t *sk) {
    uint8_t input[SEED_BYTES + 2];
    struct {
        uint8_t matrix[SEED_BYTES], secrets[DIGEST_BYTES], key[SEED_BYTES];
    } seeds;
    hash_queue queue;
    poly secrets[ML_L + ML_K], rows[2 * ML_L], t, high;

    if (draw_coins(input, SEED_BYTES) != 0) {
        return -1;
    }
    input[SEED_BYTES] = ML_K;
    input[SEED_BYTES + 1] = ML_L;
    shake256((uint8_t *)&seeds, sizeof seeds, input, sizeof input);
    sample_secrets(secrets, seeds.secrets);
    for (size_t i = 0; i < ML_L + ML_K; i++) {
        pack_below(sk + SK_SECRETS + i * POLY_BYTES(ETA_BITS), &secrets[i], ML_ETA, ETA_BITS);
    }
    for (size_t i = 0; i < ML_L; i++) {
        ntt_forward(secrets[i].at);
    }
    queue_init(&queue);
    for (size_t row = 0; row < ML_K; row++) {
        inner_product(&t, matrix_row(rows, row, seeds.matrix, &queue), secrets);
        ntt_inverse(t.at);
        EACH_COEFFICIENT(i) { /* Power2Round */
            coefficient sum = make_positive(t.at[i] + secrets[ML_L + row].at[i]);
            high.at[i] = (sum + T0_TOP - 1) >> T0_BITS;
            t.at[i] = T0_TOP - (sum - (high.at[i] << T0_BITS));
        }
        pack(pk + PK_T1 + row * POLY_BYTES(T1_BITS), &high, T1_BITS);
        pack(sk + SK_T0 + row * POLY_BYTES(T0_BITS), &t, T0_BITS);
    }
    memcpy(pk, seeds.matrix, SEED_BYTES);
    memcpy(sk, seeds.matrix, SEED_BYTES);
    memcpy(sk + SK_KEY, seeds.key, SEED_BYTES);
    shake256(sk + SK_PK_HASH, DIGEST_BYTES, pk, PK_BYTES);
    return 0;
}

/* Returns non-zero if a secret coefficient is out of range. */
static int load_key(signing_key *key, const uint8_t *sk) {
    hash_queue queue;

    for (size_t i = 0; i < ML_L + ML_K; i++) {
        poly *secret = i < ML_L ? &key->s1[i] : &key->s2[i - ML_L];
        unpack_below(secret, sk + SK_SECRETS + i * POLY_BYTES(ETA_BITS), ML_ETA, ETA_BITS);
        if (exceeds(secret, ML_ETA + 1)) {
            return -1;
        }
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
    return 0;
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

int sign_create(uint8_t *signature, const sign_message *message, const uint8_t *sk) {
    struct {
        uint8_t key[SEED_BYTES], hedge[SEED_BYTES], digest[DIGEST_BYTES];
    } input;
    commitment committed;
    signing_key key;

    if (message->context_length > UINT8_MAX || draw_coins(input.hedge, SEED_BYTES) != 0 ||
        load_key(&key, sk) != 0) {
        return -1;
    }
    memcpy(input.key, sk + SK_KEY, SEED_BYTES);
    hash_message(input.digest, sk + SK_PK_HASH, message);
    shake256(key.mask_seed, DIGEST_BYTES, (const uint8_t *)&input, sizeof input);
    memcpy(committed.digest, input.digest, DIGEST_BYTES);
    for (size_t number = 0; number < MOST_ATTEMPTS; number++) {
        if (attempt(signature, &committed, &key, number) == 0) {
            return 0;
        }
    }
    return -1;
}

int sign_verify(const uint8_t *signature, const sign_message *message, const uint8_t *pk) {
    uint8_t pk_hash[DIGEST_BYTES], challenge[ML_CHALLENGE_BYTES];
    commitment committed;
    hash_queue queue;
    poly z[ML_L], rows[2 * ML_L], c, w, other;

    if (message->context_length > UINT8_MAX || hints_are_malformed(signature + SIGNATURE_HINTS)) {
        return -1;
    }
    for (size_t i = 0; i < ML_L; i++) {
        unpack_below(&z[i], signature + SIGNATURE_Z + i * POLY_BYTES(Z_BITS), GAMMA1, Z_BITS);
        if (exceeds(&z[i], GAMMA1 - BETA)) {
            return -1;
        }
        ntt_forward(z[i].at);
    }
    sample_challenge(&c, signature);
    ntt_forward(c.at);

    queue_init(&queue);
    queue_shake256(&queue, pk_hash, sizeof pk_hash, pk, PK_BYTES);
    for (size_t row = 0; row < ML_K; row++) { /* w = A z - c t1 2^13 */
        inner_product(&w, matrix_row(rows, row, pk, &queue), z);
        unpack(&other, pk + PK_T1 + row * POLY_BYTES(T1_BITS), T1_BITS);
        EACH_COEFFICIENT(i) {
            other.at[i] <<= T0_BITS;
        }
        ntt_forward(other.at);
        ntt_product(other.at, other.at, c.at);
        EACH_COEFFICIENT(i) {
            w.at[i] -= other.at[i];
        }
        ntt_inverse(w.at);
        use_hints(&other, &w, signature + SIGNATURE_HINTS, row);
        pack(committed.high_bits[row], &other, HIGH_BITS);
    }
    queue_wait(&queue, pk_hash);
    hash_message(committed.digest, pk_hash, message);
    shake256(challenge, sizeof challenge, (const uint8_t *)&committed, sizeof committed);
    return ct_difference(challenge, signature, sizeof challenge) ? -1 : 0;
}

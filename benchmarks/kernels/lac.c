#include "pke.h"
#include "sample.h"
#include "timing.h"

void time_scheme_kernels(void) {
    static uint8_t pk[PK_BYTES], sk[SK_PK], ct[CT_BYTES], seed[SEED_BYTES], codeword[CODE_BYTES];
    static short_poly noise;
    static short_operand operand;

    TIME("CPA key generation", pke_keypair(pk, sk, seed));
    TIME("CPA encryption", pke_encrypt(ct, codeword, seed, pk));
    TIME("CPA decryption", pke_decrypt(codeword, ct, sk));
    TIME("fixed-weight sampler", sample_short(&noise, seed));
    TIME("preparing an operand", prepare_operand(&operand, &noise));
    TIME("product with a prepared operand", multiply_add(ct, ct, &operand, &noise));
    TIME("BCH encoding", bch_parity(codeword + LAC_MESSAGE_BYTES, codeword));
    TIME("BCH decoding", bch_decode(seed, codeword));
#ifdef BACKEND_m4
    static int32_t work[LAC_N];
    TIME("NTT", ntt_bytes(work, ct));
    TIME("base multiplication", ntt_multiply(work, operand.expanded));
    TIME("inverse NTT", ntt_inverse_add(ct, work, noise.coefficients));
#elif !defined(BACKEND_ref)
    static vector lanes[4 * LAC_N / VECTOR_SIZE];
    void *work = lanes;
    TIME("NTT", ntt_bytes(work, ct));
    TIME("base multiplication", ntt_multiply(work, work, operand.expanded));
    TIME("inverse NTT", ntt_inverse_add(ct, work, noise.coefficients));
#endif
}

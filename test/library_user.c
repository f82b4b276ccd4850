/* Uses every scheme of the installed library from several threads, and prints those that worked. */
#include <anyring.h>

#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define THREADS 4
#define ROOM 8192

/* A program may have a function of this name, and the library must not call it. */
void randombytes(void) {
    abort();
}

static void require(int condition) {
    if (!condition) {
        abort();
    }
}

/* The portable code encapsulates to the fastest code's key. */
static void exchange(const anyring_kem *fastest) {
    char name[64];
    (void)snprintf(name, sizeof name, "%s/ref", fastest->name);
    const anyring_kem *portable = anyring_kem_find(name);
    require(portable && strcmp(portable->implementation, "ref") == 0);
    require(anyring_kem_find(fastest->name) == fastest);

    uint8_t pk[ROOM], other_pk[ROOM], sk[ROOM], ct[ROOM], sent[ROOM], received[ROOM];
    require(fastest->keypair(other_pk, sk) == 0 && fastest->keypair(pk, sk) == 0);
    require(memcmp(pk, other_pk, fastest->public_key_bytes) != 0);
    require(portable->encapsulate(ct, sent, pk) == 0);
    require(fastest->decapsulate(received, ct, sk) == 0);
    require(memcmp(sent, received, fastest->shared_secret_bytes) == 0);
    printf("%s/%s\n", fastest->name, fastest->implementation);
}

/* The portable code verifies what the fastest code signs. */
static void sign(const anyring_signature *fastest) {
    char name[64];
    (void)snprintf(name, sizeof name, "%s/ref", fastest->name);
    const anyring_signature *portable = anyring_signature_find(name);
    require(portable && !anyring_kem_find(name));

    const uint8_t text[] = "a message, and its context";
    uint8_t pk[ROOM], sk[ROOM], signature[ROOM];
    size_t length = 0;
    require(fastest->keypair(pk, sk) == 0);
    require(fastest->sign(signature, &length, text, 9, text + 9, 17, sk) == 0);
    require(length == fastest->signature_bytes);
    require(portable->verify(signature, length, text, 9, text + 9, 17, pk) == 0);
    require(portable->verify(signature, length, text, 9, NULL, 0, pk) != 0);
    printf("%s/%s\n", fastest->name, fastest->implementation);
}

static void *use_everything(void *unused) {
    for (size_t i = 0; anyring_kem_at(i); i++) {
        exchange(anyring_kem_at(i));
    }
    for (size_t i = 0; anyring_signature_at(i); i++) {
        sign(anyring_signature_at(i));
    }
    return unused;
}

int main(void) {
    require(!anyring_kem_find("sab") && !anyring_kem_find("saber/") && !anyring_kem_find(NULL));
    pthread_t threads[THREADS];
    for (int i = 0; i < THREADS; i++) {
        require(pthread_create(&threads[i], NULL, use_everything, NULL) == 0);
    }
    for (int i = 0; i < THREADS; i++) {
        require(pthread_join(threads[i], NULL) == 0);
    }
    return 0;
}

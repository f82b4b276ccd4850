/* A boot loader: it verifies the image in its slot with ML-DSA-65, in 16 KiB of RAM and while a
 * timer interrupt fires. */
#include "anyring_mldsa65.h"
#include "board.h"
#include "verify.h"

#define OWN_STACK_BYTES 512 /* our own frames, and an interrupt's */
#define STACK_BYTES (OWN_STACK_BYTES + ANYRING_MLDSA65_VERIFY_STACKBYTES)

/* In flash, where memory.ld puts it. An image always fills it. */
extern const struct update {
    uint8_t signature[ANYRING_MLDSA65_BYTES];
    uint8_t image[200000];
} slot;

int main(void) {
    if ((uintptr_t)stack_top - (uintptr_t)stack_limit < STACK_BYTES) {
        print("there is too little room for the stack\n");
        return 1;
    }
    paint_stack();
    start_timer();
    bool genuine = image_is_genuine(slot.signature, slot.image, sizeof slot.image);
    uint32_t used = (uintptr_t)stack_top - (uintptr_t)deepest_byte();

    /* A real one would now jump to the image, or stay in recovery. */
    print(genuine ? "the image is genuine\n" : "the image is FORGED\n");
    print_number(ticks);
    print(" interrupts\n");
    print_number(used);
    print(" bytes of stack, of ");
    print_number(STACK_BYTES);
    print(" set aside\n");
    return !(genuine && used <= STACK_BYTES);
}

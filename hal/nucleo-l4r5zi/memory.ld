/* RAM is three banks, whose timing may differ: 192, 64 and 384 KiB. Nothing that a secret indexes
 * may lie across two. The AES table is aligned to its own size, so it cannot. LAC's buffers are on
 * the stack, which starts at the top of the third bank and would have to fill it first. */
MEMORY {
    flash (rx) : ORIGIN = 0x08000000, LENGTH = 2M
    ram (rw) : ORIGIN = 0x20000000, LENGTH = 640K
}

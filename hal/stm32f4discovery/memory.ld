/* Only the first SRAM bank is used: the second has measured slower. */
MEMORY {
    flash (rx) : ORIGIN = 0x08000000, LENGTH = 1M
    ram (rw) : ORIGIN = 0x20000000, LENGTH = 112K
}

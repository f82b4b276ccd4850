MEMORY {
    flash (rx) : ORIGIN = 0x08000000, LENGTH = 2M
    ram (rw) : ORIGIN = 0x20000000, LENGTH = 640K
}

/* The build defines flash_start, flash_bytes, ram_start and ram_bytes. */
MEMORY {
    flash (rx) : ORIGIN = flash_start, LENGTH = flash_bytes
    ram (rw) : ORIGIN = ram_start, LENGTH = ram_bytes
}
ENTRY(reset)

SECTIONS {
    .text : {
        KEEP(*(.vectors))
        *(.text*)
        *(.rodata*)
    } > flash
    .ARM.exidx : { *(.ARM.exidx*) } > flash

    .data : {
        data_start = .;
        *(.data*)
        data_end = .;
    } > ram AT > flash
    data_image = LOADADDR(.data);

    .bss (NOLOAD) : {
        bss_start = .;
        *(.bss*)
        . = ALIGN(8);
    } > ram

    slot = ORIGIN(flash) + LENGTH(flash); /* the update lies after the boot loader */
    stack_limit = .;
    stack_top = ORIGIN(ram) + LENGTH(ram);
}

ENTRY(reset_handler)

SECTIONS {
    .text : {
        KEEP(*(.vectors))
        *(.text*)
        *(.rodata*)
    } > flash
    .ARM.exidx : { *(.ARM.exidx*) } > flash

    .data : ALIGN(8) {
        data_start = .;
        *(SORT_BY_ALIGNMENT(.data*))
        . = ALIGN(4);
        data_end = .;
    } > ram AT > flash
    data_image = LOADADDR(.data);

    .bss (NOLOAD) : ALIGN(8) {
        bss_start = .;
        *(.bss*)
        . = ALIGN(8);
    } > ram

    /* The stack has all the rest. */
    stack_limit = .;
    stack_top = ORIGIN(ram) + LENGTH(ram);
}

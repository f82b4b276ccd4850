BOARD := stm32f4discovery
BOARD_SOURCES := hal/stm32f4discovery/board.c hal/stm32/stm32.c
RANDOM := hal/stm32/random_hardware.c
include hal/cortex-m4/cortex-m4.mk

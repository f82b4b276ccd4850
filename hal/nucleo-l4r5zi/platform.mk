BOARD := nucleo-l4r5zi
BOARD_SOURCES := hal/nucleo-l4r5zi/board.c hal/stm32/stm32.c
RANDOM := hal/stm32/random_hardware.c
include hal/cortex-m4/cortex-m4.mk

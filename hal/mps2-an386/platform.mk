BOARD := mps2-an386
BOARD_SOURCES := hal/mps2-an386/board.c
RANDOM := hal/random_fixed.c
include hal/cortex-m4/cortex-m4.mk

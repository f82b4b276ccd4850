"""A simulated Cortex-M4: the STM32F4 board, and a bare core to call functions on."""

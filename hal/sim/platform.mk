# The simulated board runs the STM32F4's own firmware.
include hal/stm32f4discovery/platform.mk

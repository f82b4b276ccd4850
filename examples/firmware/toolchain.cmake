# CPU is cortex-m4, cortex-m7, cortex-m33 or cortex-m55. FLOAT_ABI is hard or soft.
set(CPU cortex-m4 CACHE STRING "")
set(FLOAT_ABI hard CACHE STRING "")

set(CMAKE_SYSTEM_NAME Generic)
set(CMAKE_C_COMPILER arm-none-eabi-gcc)
set(CMAKE_C_FLAGS_INIT "-mcpu=${CPU} -mthumb -mfloat-abi=${FLOAT_ABI}")
set(CMAKE_TRY_COMPILE_TARGET_TYPE STATIC_LIBRARY)

# The memory of QEMU's boards. The Cortex-M33 starts in its secure state.
if(CPU STREQUAL cortex-m33)
  set(FLASH_START 0x10000000)
  set(RAM_START 0x38000000)
else()
  set(FLASH_START 0)
  set(RAM_START 0x20000000)
endif()

# docs/firmware.md has the commands. ANYRING is an export, and KEYS is what `anyring embed` wrote.
cmake_minimum_required(VERSION 3.13)
project(firmware LANGUAGES C)

add_subdirectory("${ANYRING}" anyring)

add_executable(boot verify_pure.c "${KEYS}/vendor_key.c")
add_executable(boot_prehash verify_prehash.c sha256_engine.c "${KEYS}/vendor_expanded.c")

foreach(program boot boot_prehash)
  target_sources(${program} PRIVATE main.c board.c)
  target_include_directories(${program} PRIVATE "${KEYS}")
  target_compile_options(${program} PRIVATE -Wall -Wextra -Werror)
  target_link_libraries(${program} PRIVATE anyring)
  target_link_options(${program} PRIVATE -nostartfiles -Wl,--gc-sections
    "-Wl,--defsym=flash_start=${FLASH_START},--defsym=flash_bytes=256K"
    "-Wl,--defsym=ram_start=${RAM_START},--defsym=ram_bytes=16K"
    "-T${CMAKE_CURRENT_SOURCE_DIR}/memory.ld")
endforeach()

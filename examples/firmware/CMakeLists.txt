# docs/firmware.md has the commands. ANYRING is an export, and UPDATE is what prepare.py wrote.
cmake_minimum_required(VERSION 3.13)
project(firmware LANGUAGES C)

add_subdirectory("${ANYRING}" anyring)

add_executable(firmware main.c board.c)
target_include_directories(firmware PRIVATE "${UPDATE}")
target_compile_options(firmware PRIVATE -Wall -Wextra -Werror)
target_link_libraries(firmware PRIVATE anyring)
target_link_options(firmware PRIVATE -nostartfiles -Wl,--gc-sections
  "-Wl,--defsym=flash_start=${FLASH_START},--defsym=ram_start=${RAM_START},--defsym=ram_bytes=32K"
  "-T${CMAKE_CURRENT_SOURCE_DIR}/memory.ld")

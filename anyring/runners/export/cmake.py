"""The CMake files of a plain export."""

from __future__ import annotations

from collections.abc import Iterable, Sequence

from anyring.runners.export.sources import FACTS, Files

PROJECT = """\
cmake_minimum_required(VERSION 3.13)
project(anyring LANGUAGES C)

if(NOT DEFINED ANYRING_TARGET)
  set(ANYRING_TARGET anyring)
endif()
if(TARGET ${{ANYRING_TARGET}})
  message(FATAL_ERROR "This project already has a target ${{ANYRING_TARGET}}. Give this export a "
    "name of its own before add_subdirectory, as in: set(ANYRING_TARGET anyring_boot)")
endif()

set(sources{sources})
add_library(${{ANYRING_TARGET}} STATIC ${{sources}})
add_library(anyring::${{ANYRING_TARGET}} ALIAS ${{ANYRING_TARGET}})
target_compile_options(${{ANYRING_TARGET}} PRIVATE -ffunction-sections -fdata-sections{flags})
# Each file has names of its own, and the wipe of the stack needs its callees to stay apart.
set_target_properties(${{ANYRING_TARGET}} PROPERTIES UNITY_BUILD OFF)

# Facts that you may state. The headers' STACKBYTES follow them.
{options}
foreach(fact {facts})
  if(${{fact}})
    target_compile_definitions(${{ANYRING_TARGET}} PUBLIC ${{fact}})
  endif()
endforeach()

option(ANYRING_KECCAK_HOOK "You supply Keccak-f[1600], as from the chip's own" OFF)
if(ANYRING_KECCAK_HOOK)
  if(NOT ANYRING_KECCAK_HOOK_STACKBYTES MATCHES "^(0|[1-9][0-9]*)$")
    message(FATAL_ERROR "Set ANYRING_KECCAK_HOOK_STACKBYTES to the most bytes of stack that one of "
      "the hook's functions takes, so that they are wiped.")
  endif()
  target_compile_definitions(${{ANYRING_TARGET}} PUBLIC ANYRING_KECCAK_HOOK
    ANYRING_KECCAK_HOOK_STACKBYTES=${{ANYRING_KECCAK_HOOK_STACKBYTES}})
endif()

# Users see only these, so that no inner header of ours hides one of theirs.
set(headers {headers})
foreach(header ${{headers}})
  configure_file(${{header}} include/${{header}} COPYONLY)
endforeach()
list(TRANSFORM headers PREPEND "${{CMAKE_CURRENT_SOURCE_DIR}}/")
set_target_properties(${{ANYRING_TARGET}} PROPERTIES PUBLIC_HEADER "${{headers}}")
set(installed include)
if(CMAKE_INSTALL_INCLUDEDIR)
  set(installed "${{CMAKE_INSTALL_INCLUDEDIR}}")
endif()
target_include_directories(${{ANYRING_TARGET}} INTERFACE
  "$<BUILD_INTERFACE:${{CMAKE_CURRENT_BINARY_DIR}}/include>" "$<INSTALL_INTERFACE:${{installed}}>")
"""
ASSEMBLY = """
# The C compiler takes the assembly too, so that both get the same CPU, ABI and definitions.
# What is meant for C alone stays out: warnings, linters and the text of forced includes.
list(FILTER sources INCLUDE REGEX "[.]S$")
set_source_files_properties(${sources} PROPERTIES LANGUAGE C
  COMPILE_FLAGS "-x assembler-with-cpp -w" SKIP_PRECOMPILE_HEADERS ON SKIP_LINTING ON)
if(CMAKE_VERSION VERSION_GREATER_EQUAL 3.18)
  set_property(TARGET ${ANYRING_TARGET} PROPERTY C_COMPILER_LAUNCHER "${CMAKE_COMMAND}"
    -P "${CMAKE_CURRENT_SOURCE_DIR}/compile.cmake" -- ${CMAKE_C_COMPILER_LAUNCHER})
endif()
"""
LAUNCHER = r"""# Runs the command after "--". Assembly gets only a forced include's macros.
cmake_minimum_required(VERSION 3.18)
math(EXPR last "${CMAKE_ARGC} - 1")
foreach(i RANGE 4 ${last})
  if(CMAKE_ARGV${i} STREQUAL "assembler-with-cpp")
    set(is_assembly ON)
  endif()
endforeach()
foreach(i RANGE 4 ${last})
  set(word_${i} "${CMAKE_ARGV${i}}")
  if(is_assembly)
    string(REGEX REPLACE "^(-|--|-Wp,-)include" "\\1imacros" word_${i} "${word_${i}}")
  endif()
  string(APPEND command " \"\${word_${i}}\"") # by name, so that no word is split or expanded
endforeach()
cmake_language(EVAL CODE "execute_process(COMMAND ${command} RESULT_VARIABLE status)")
if(NOT status EQUAL 0)
  message(FATAL_ERROR "The compiler failed: ${status}")
endif()
"""


def files(code: Sequence[str], headers: Iterable[str], flags: Iterable[str]) -> Files:
    project = PROJECT.format(
        sources="".join(f"\n  {file}" for file in code),
        flags="".join(f" {flag}" for flag in flags),
        options="\n".join(f'option({fact} "{meaning}" OFF)' for fact, meaning in FACTS.items()),
        facts=" ".join(FACTS),
        headers=" ".join(headers),
    )
    if any(file.endswith(".S") for file in code):
        return {"CMakeLists.txt": project + ASSEMBLY, "compile.cmake": LAUNCHER}
    return {"CMakeLists.txt": project}

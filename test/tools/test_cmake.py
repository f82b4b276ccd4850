"""A plain export in ordinary CMake projects."""

import pytest
from checkers import firmware
from scripts import output_of

from anyring import tools

USER = """
#include "anyring_lightsaber.h"
#include "randombytes.h"
#if defined(ANYRING_EXCLUSIVE_BUFFERS) != EXCLUSIVE || defined(ANYRING_UNCACHED_SRAM) != EXCLUSIVE
#error "the options do not reach the user"
#endif
int SOURCE(uint8_t *out, size_t length);
int SOURCE(uint8_t *out, size_t length) { while (length--) out[length] = 7; return 0; }
int main(void) {
    uint8_t pk[ANYRING_LIGHTSABER_PUBLICKEYBYTES], sk[ANYRING_LIGHTSABER_SECRETKEYBYTES];
    return anyring_lightsaber_keypair(pk, sk);
}
"""
TWO = """
add_compile_definitions(SOURCE=anyring_randombytes)
add_subdirectory(boot)
set(ANYRING_EXCLUSIVE_BUFFERS ON)
set(ANYRING_UNCACHED_SRAM ON)
set(ANYRING_TARGET ${SECOND})
add_subdirectory(app)
add_executable(loader user.c)
add_executable(application user.c)
target_compile_definitions(loader PRIVATE EXCLUSIVE=0)
target_compile_definitions(application PRIVATE EXCLUSIVE=1)
target_link_libraries(loader anyring)
target_link_libraries(application ${SECOND})
install(TARGETS anyring EXPORT ours)
install(EXPORT ours DESTINATION cmake)
"""
INSTALLED = """
include(../prefix/cmake/ours.cmake)
add_executable(user ../user.c)
target_compile_definitions(user PRIVATE EXCLUSIVE=0 SOURCE=${SOURCE})
target_link_libraries(user anyring)
"""
STRICT = """
add_compile_options(-Wall -Wpedantic -Werror "SHELL:-include \\"${CMAKE_SOURCE_DIR}/a config.h\\"")
add_compile_options($<$<COMPILE_LANGUAGE:C>:-mcpu=cortex-m4>)
add_compile_definitions([[WORDS="a [b $c"]])
add_subdirectory(export)
"""
HOOKED = """
add_subdirectory(export)
add_library(user OBJECT user.c)
target_link_libraries(user anyring)
"""
HOOK_USER = """
#include "anyring_lightsaber.h"
#include "keccak_hook.h"
_Static_assert(ANYRING_LIGHTSABER_STACKBYTES > 500000, "the hook's stack is counted");
"""


def configure(folder, text, *settings, **options):
    folder.mkdir(exist_ok=True)
    start = "cmake_minimum_required(VERSION 3.13)\nproject(user C)"
    (folder / "CMakeLists.txt").write_text(start + text)
    return output_of("cmake", "-S", folder, "-B", folder / "out", *settings, **options)


def build(folder, **options):
    return output_of("cmake", "--build", folder / "out", **options)


def test_two_exports_in_a_unity_build_and_one_installed(tmp_path):
    for folder in ("boot", "app"):
        firmware.export(tmp_path / folder, ["lightsaber/ref"])
    (tmp_path / "user.c").write_text(USER)
    assert "ANYRING_TARGET" in configure(tmp_path, TWO, "-DSECOND=anyring", succeeds=False)
    configure(tmp_path, TWO, "-DSECOND=second", "-DCMAKE_UNITY_BUILD=ON")
    assert "anyring.dir/Unity" not in build(tmp_path)
    output_of(tmp_path / "out/loader")
    output_of(tmp_path / "out/application")

    output_of("cmake", "--install", tmp_path / "out", "--prefix", tmp_path / "prefix")
    configure(tmp_path / "other", INSTALLED, "-DSOURCE=anyring_randombytes")
    build(tmp_path / "other")
    output_of(tmp_path / "other/out/user")

    # NaCl's function has another type, so it must not link.
    configure(tmp_path / "other", INSTALLED, "-DSOURCE=randombytes")
    assert "anyring_randombytes" in build(tmp_path / "other", succeeds=False)


def test_the_keccak_hook_is_an_option_that_needs_its_stack(tmp_path):
    firmware.export(tmp_path / "export", ["lightsaber/ref"])
    (tmp_path / "user.c").write_text(HOOK_USER)
    stack = "ANYRING_KECCAK_HOOK_STACKBYTES"
    assert stack in configure(tmp_path, HOOKED, "-DANYRING_KECCAK_HOOK=ON", succeeds=False)
    configure(tmp_path, HOOKED, f"-D{stack}=500000")
    build(tmp_path)
    assert "U anyring_KeccakF1600_StatePermute" in output_of("nm", *tmp_path.glob("out/*/*.a"))


@pytest.mark.parametrize("compiler", ["gcc", "clang"])
def test_options_for_c_alone_spare_the_assembly(tmp_path, compiler):
    firmware.export(tmp_path / "export", ["lightsaber/m4"])
    (tmp_path / "a config.h").write_text("#include <stdint.h>\nvoid log_it(uint8_t level);\n")
    name, *flags = firmware.compiler_command(compiler)
    settings = [
        "-DCMAKE_SYSTEM_NAME=Generic",
        "-DCMAKE_TRY_COMPILE_TARGET_TYPE=STATIC_LIBRARY",
        "-DCMAKE_UNITY_BUILD=ON",
        f"-DCMAKE_C_COMPILER={name}",
        f"-DCMAKE_C_FLAGS={' '.join(flags)} -mthumb -std=c99",
    ]
    configure(tmp_path, STRICT, *settings)
    build(tmp_path)
    nm = tools.CROSS_COMPILER.replace("gcc", "nm")
    assert " T " in output_of(nm, *tmp_path.glob("out/**/kernels.S.obj"))

    (tmp_path / "export/kernels.S").write_text("no such instruction\n")
    assert "no such instruction" in build(tmp_path, succeeds=False)

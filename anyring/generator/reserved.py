"""The names that a kernel cannot have, because a compiler or a header already uses them.

test_requests.py holds these lists to what the compilers refuse.
"""

from __future__ import annotations

import re

_GENERATED = "a addend area b first main out prepared second sum terms"
_KEYWORDS = """
    alignas alignof asm auto bool break case char const constexpr continue default defined do double
    else enum extern false float for goto if inline int linux long nullptr offsetof register
    restrict return short signed sizeof static static_assert struct switch thread_local true typedef
    typeof union unix unsigned void volatile while
"""
# NAME.h would hide one of these from a compiler that searches the folder.
_HEADERS = "features immintrin limits math stdarg stdbool stddef stdint stdio stdlib string"
# What compilers build in, and what the headers of the intrinsics declare.
_LIBRARY = """
    a64l abort aligned_alloc alloca arc4random arc4random_buf arc4random_uniform at_quick_exit
    atexit atof atoi atol atoll bcmp bcopy be16toh be32toh be64toh bsearch bzero calloc clearenv
    dcgettext dgettext div drand48 drand48_r ecvt ecvt_r erand48 erand48_r execl execle execlp execv
    execve execvp exit fcvt fcvt_r fd_set feclearexcept fedisableexcept feenableexcept fegetenv
    fegetexcept fegetexceptflag fegetround feholdexcept feraiseexcept fesetenv fesetexcept
    fesetexceptflag fesetround fetestexcept fetestexceptflag feupdateenv ffs ffsl ffsll fopen fork
    fprintf fputc fputc_unlocked fputs fputs_unlocked fread fread_unlocked free fscanf fwrite
    fwrite_unlocked gcvt getenv getloadavg getsubopt gettext htobe16 htobe32 htobe64 htole16 htole32
    htole64 imaxabs imaxdiv index initstate initstate_r isalnum isalpha isascii isblank iscntrl
    isdigit isgraph islower isprint ispunct isspace isupper iswalnum iswalpha iswblank iswcntrl
    iswdigit iswgraph iswlower iswprint iswpunct iswspace iswupper iswxdigit isxdigit jrand48
    jrand48_r l64a labs lcong48 lcong48_r ldiv le16toh le32toh le64toh llabs lldiv lrand48 lrand48_r
    malloc mblen mbstowcs mbtowc memalign memccpy memchr memcmp memcpy memmove mempcpy memset
    mkdtemp mkstemp mkstemps mktemp mrand48 mrand48_r nrand48 nrand48_r on_exit posix_memalign
    printf pselect putc putc_unlocked putchar putchar_unlocked putenv puts puts_unlocked qecvt
    qecvt_r qfcvt qfcvt_r qgcvt qsort quick_exit rand rand_r random random_r realloc reallocarray
    realpath rindex rpmatch scanf seed48 seed48_r select setenv setstate setstate_r snprintf sprintf
    srand srand48 srand48_r srandom srandom_r sscanf stpcpy stpncpy strcasecmp strcat strchr strcmp
    strcpy strcspn strdup strerror strfmon strftime strlen strncasecmp strncat strncmp strncpy
    strndup strnlen strpbrk strrchr strspn strstr strtod strtof strtok strtol strtold strtoll strtoq
    strtoul strtoull strtouq strxfrm system toascii tolower toupper towlower towupper uchar uint
    unsetenv valloc vfork vfprintf vfscanf vprintf vscanf vsnprintf vsprintf vsscanf wcschr wcscmp
    wcslen wcsncmp wcstombs wctomb wmemchr wmemcmp wmemcpy wmemmove wmempcpy wmemset
    fd_mask u_char u_int u_long u_short ulong ushort
"""
_MATHEMATICS = """
    abs acos acosh asin asinh atan atan2 atanh cabs cacos cacosh carg casin casinh catan catanh cbrt
    ccos ccosh ceil cexp cimag clog clog10 conj copysign cos cosh cpow cproj creal csin csinh csqrt
    ctan ctanh drem erf erfc exp exp10 exp2 expm1 fabs fdim finite floor fma fmax fmin fmod frexp
    gamma hypot ilogb isinf isnan j0 j1 jn ldexp lgamma llrint llround log log10 log1p log2 logb
    lrint lround modf nan nearbyint nextafter nexttoward pow pow10 remainder remquo rint round
    roundeven scalb scalbln scalbn signbit significand sin sincos sinh sqrt tan tanh tgamma trunc y0
    y1 yn
"""
_FLOAT_TYPES = ("", "f", "l", "f16", "f32", "f32x", "f64", "f64x", "f128", "f128x")

_WORDS = {
    *f"{_GENERATED} {_KEYWORDS} {_HEADERS} {_LIBRARY} fp ip lr pc sp".split(),
    *(x + kind + end for x in _MATHEMATICS.split() for kind in _FLOAT_TYPES for end in ("", "_r")),
}
_PREFIXES, _SUFFIXES = ("anyring", "arm_", "self_test"), ("_self_test", "_t")
# Too many to list: registers, loop indices, arrays of digits, and Neon's intrinsics.
_NUMBERED = re.compile(r"[rsdqv]\d+|(i|digits)\d|v\w+_(bf|[sufp])\d+\w*")


def is_reserved(name: str) -> bool:
    has_affix = name.startswith(_PREFIXES) or name.endswith(_SUFFIXES)
    return name in _WORDS or has_affix or bool(_NUMBERED.fullmatch(name))

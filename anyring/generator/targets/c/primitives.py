"""The few functions that generated portable C is made of.

Right shifts of negative numbers are taken to be arithmetic, and conversions to wrap.
"""

# By name: the result, the parameters and the body. Each may call those before it.
PRIMITIVES = {
    "add": ("int32_t", "int32_t a, int32_t b", "return (int32_t)((uint32_t)a + (uint32_t)b);"),
    "subtract": ("int32_t", "int32_t a, int32_t b", "return (int32_t)((uint32_t)a - (uint32_t)b);"),
    "low": ("int32_t", "int32_t a, int32_t b", "return (int32_t)((uint32_t)a * (uint32_t)b);"),
    "high": (
        "int32_t",
        "int32_t a, int32_t b",
        "return (int32_t)((anyring_ct_multiply(a, b) + 0x80000000) >> 32);",
    ),
    "fraction": (
        "int32_t",
        "int32_t a, int32_t upper, int32_t lower",
        """\
#if SIZE_MAX > UINT32_MAX
const uint64_t whole = ((uint64_t)upper << 32) + (uint64_t)lower;
return (int32_t)(((uint64_t)a * whole + 0x80000000) >> 32);
#else
return (int32_t)((uint32_t)a * (uint32_t)upper + (uint32_t)anyring_high(a, lower));
#endif""",
    ),
    "sign_extend": (
        "int32_t",
        "int32_t a, int bits",
        "return (int32_t)((uint32_t)a << (32 - bits)) >> (32 - bits);",
    ),
    "product": ("int64_t", "int32_t a, int32_t b", "return anyring_ct_multiply(a, b);"),
    "accumulate": (
        "int64_t",
        "int64_t total, int32_t a, int32_t b",
        "return (int64_t)((uint64_t)total + (uint64_t)anyring_ct_multiply(a, b));",
    ),
    "lower": ("int32_t", "int64_t total", "return (int32_t)total;"),
    "upper": ("int32_t", "int64_t total", "return (int32_t)(total >> 32);"),
    "remainder": (
        "int32_t",
        "int32_t half, int32_t rest, const int32_t *terms, int n",
        """\
const int64_t modulus = -((int64_t)half + rest);
int64_t sum = 0, quotient = 0x80000000;
for (int k = 0; k < n; k++) { /* each term is a digit, its weight and its fraction */
    sum += anyring_ct_multiply(terms[3 * k], terms[3 * k + 1]);
    quotient += anyring_ct_multiply(terms[3 * k], terms[3 * k + 2]);
}
const int32_t whole = (int32_t)(quotient >> 32);
int64_t shifted = sum + anyring_ct_multiply(whole, half) + anyring_ct_multiply(whole, rest);
shifted -= half;
volatile int64_t below = shifted >> 63, within = (shifted - modulus) >> 63; /* never branches */
return (int32_t)(shifted + (modulus & below) - (modulus & ~within) + half);""",
    ),
}

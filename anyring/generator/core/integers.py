"""Small facts about integers, by name."""

WORD, HALFWORD = 1 << 32, 1 << 16


def ceil_div(a: int, b: int) -> int:
    return -(-a // b)


def round_up(a: int, unit: int) -> int:
    return ceil_div(a, unit) * unit


def rounded_div(a: int, b: int) -> int:
    return (a + b // 2) // b


def next_power_of_two(a: int) -> int:
    """The least that is not below a."""
    return 1 << (a - 1).bit_length()

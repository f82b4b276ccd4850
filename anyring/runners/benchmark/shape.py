"""The shape that a results.json must have, since the reports rely on it."""

from __future__ import annotations

from collections.abc import Iterable
from functools import cache
from typing import Annotated, Any

import msgspec
from msgspec import UNSET, Meta

from anyring import platforms
from anyring.errors import Failure
from anyring.runners.benchmark.entries import OPERATIONS, Entry

Count = Annotated[int, Meta(ge=0, le=2**63 - 1)]
Share = Annotated[float, Meta(ge=0, lt=2**63)]
Text = Annotated[str, Meta(pattern=r"\A[^\ud800-\udfff]*\Z")]  # no file can hold a surrogate


class Stored(msgspec.Struct):
    platform: Text
    setup: dict[Text, Text]
    entries: dict[Text, dict[Text, Any]]


def checked(value: dict[str, Any]) -> Stored:
    """With the operations in their order, which a tool that sorts keys would have changed."""
    stored: Stored = _convert(value, Stored, "the file")
    on_host = platforms.named(stored.platform) is platforms.HOST
    stored.entries = {name: _entry(name, entry, on_host) for name, entry in stored.entries.items()}
    compared = (entry["multipliers"] for entry in stored.entries.values() if "multipliers" in entry)
    if len(set(map(frozenset, compared))) > 1:
        raise Failure("its entries compare different multipliers")
    return stored


def _entry(name: str, entry: Entry, on_host: bool) -> Entry:
    if name.count("/") != 1 or not name.isprintable():
        raise Failure(f"the entry {name[:40]!r} is not named as scheme/implementation")
    if entry.get("primitive") not in list(OPERATIONS):
        raise Failure(f"the primitive of {name} is not {' or '.join(OPERATIONS)}")
    if entry.keys() & {"modelled", "signing"} and "speed" not in entry:
        raise Failure(f"{name} lacks speed")
    known_parts: Entry = msgspec.to_builtins(
        _convert(entry, _entry_type(entry["primitive"], on_host), name)
    )
    return entry | known_parts


def _convert(value: object, shape: Any, where: str) -> Any:
    try:
        return msgspec.convert(value, shape)
    except (msgspec.ValidationError, UnicodeError) as error:
        raise Failure(f"in {where}: {error}") from None


def _exactly(keys: Iterable[str], shape: Any = Count) -> Any:
    return msgspec.defstruct("Part", [(key, shape) for key in keys], forbid_unknown_fields=True)


def _any_keys(shape: Any) -> Any:
    return dict[Text, shape]


@cache
def _entry_type(primitive: str, on_host: bool) -> Any:
    """Each part may be absent."""
    operations = OPERATIONS[primitive]
    summary = _exactly(("runs", "mean", "min", "q1", "median", "q3", "max"))
    timed = ("speed", "random", "instructions", "modelled", "second_core")
    costs = ("big", "digits") if on_host else ("stack", "flash")
    parts = {
        **dict.fromkeys(timed, _exactly(operations, summary)),
        **dict.fromkeys(("stack", "default_stack", "default_extra_cycles"), _exactly(operations)),
        **dict.fromkeys(("no_fpu", "hashing"), _exactly(operations, Share)),
        **dict.fromkeys(("expanded", "kernels"), _any_keys(summary)),
        **dict.fromkeys(("flash", "static_ram"), Count),
        "signing": _any_keys(_exactly(("expected", "first", "further"))),
        "borrowed_hashing": Text,
        "expanded_bytes": _exactly(("pk", "sk")),
        "small": _exactly((*operations, "stack", "flash")),
        "multipliers": _any_keys(_exactly(("cycles", *costs))),
        "steps": _exactly(("own", "steps")),
        "size": _exactly(("text", "data", "bss")),
    }
    return msgspec.defstruct("Entry", [(name, shape, UNSET) for name, shape in parts.items()])

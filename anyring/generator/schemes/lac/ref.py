"""The constants of LAC's portable back end."""

from __future__ import annotations

from anyring.generator.schemes.lac import bch
from anyring.schemes import Lac


def files(scheme: Lac) -> dict[str, str]:
    return {"bch_tables.h": bch.sliced_tables(scheme)}

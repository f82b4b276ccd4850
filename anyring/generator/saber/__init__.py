"""Saber's generated kernels."""

from __future__ import annotations

from importlib import import_module

from anyring.schemes import Saber


def kernels(scheme: Saber, implementation: str) -> dict[str, str]:
    files: dict[str, str] = import_module(f"{__name__}.{implementation}").files(scheme)
    return files

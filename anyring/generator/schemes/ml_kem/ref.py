"""The portable code's table of twiddles."""

from anyring.generator.schemes.ml_common.ref import files as files

"""The portable code's table of twiddles."""

from anyring.generator.fips.ref import files as files

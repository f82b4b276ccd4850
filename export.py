#!/usr/bin/env python3
"""The same as `anyring export`, with nothing to install first."""

from anyring.bootstrap import script

if __name__ == "__main__":
    script("export")

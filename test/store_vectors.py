"""Stores a new parameter set's known answers, from its model. See CONTRIBUTING.md."""

import hashlib
import json
import sys

from checkers import supercop
from models import model_of

from anyring.platforms import HOST
from anyring.runners.build import Build
from anyring.runners.implementations import find
from anyring.runners.platforms import Target
from anyring.runners.vectors import checks, nist
from anyring.schemes import SCHEMES


def official_records(name):
    model, records = model_of(name), checks.official_inputs(SCHEMES[name].primitive)
    for values in (record.values for record in records):
        coins = nist.Drbg(values["seed"])
        values["pk"], values["sk"] = model.keypair(coins)
        if "msg" in values:
            values["sm"] = model.sign(values["sk"], coins, values["msg"])
        else:
            values["ct"], values["ss"] = model.enc(values["pk"], coins)
    return records


def digests(name, records):
    """The last is of `ref`, which the others tie to the model: pqm4's stream exists only in C."""
    printed = Target(find(f"{name}/ref"), Build(HOST.name)).run("testvectors").lines
    return {
        "nist": hashlib.sha256("".join(map(str, records)).encode()).hexdigest(),
        **{kind: supercop.checksum(model_of(name), kind) for kind in supercop.LOOPS},
        "testvectors": hashlib.sha256("".join(f"{x}\n" for x in printed).encode()).hexdigest(),
    }


def main(names):
    path = checks.vectors_path("digests.json")
    stored = json.loads(path.read_text())
    if not names or not set(names) <= SCHEMES.keys() - stored.keys():
        sys.exit("name parameter sets of anyring/schemes.py that have no stored answers yet")
    for name in names:
        records = official_records(name)
        stored[name] = digests(name, records)
        checks.vectors_path(f"{name}.rsp").write_text(f"# {name}\n\n{records[0]}")
    path.write_text(json.dumps(stored, indent=2) + "\n")


if __name__ == "__main__":
    main(sys.argv[1:])

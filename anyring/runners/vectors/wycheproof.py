"""Reads Project Wycheproof's JSON files for ML-KEM and ML-DSA."""

from __future__ import annotations

from collections import defaultdict
from pathlib import Path

from anyring.errors import Failure
from anyring.runners.vectors import suites
from anyring.runners.vectors.standards import Case, Expected, Message, Unrunnable, WrongLength
from anyring.runners.vectors.suites import Suite, Test
from anyring.schemes import SCHEMES, ModuleLattice

KIND = "a Wycheproof file"
FILE_NAMES = ("mlkem_", "mldsa_")  # how they start, among those of other algorithms


def read(path: Path) -> dict[str, Suite]:
    """By our name for the scheme, or else by the file's name for what it tests."""
    found: dict[str, Suite] = defaultdict(Suite)
    for source in _sources(path):
        document = suites.read_json(source)
        if isinstance(document, list) or (isinstance(document, dict) and "vsId" in document):
            raise Failure(f"{source} is not {KIND}. If it is one of ACVP, use --acvp")
        if not isinstance(document, dict) or "testGroups" not in document:
            raise Failure(f"{source} is not {KIND}: it has no testGroups")
        for test in suites.tests_of(source, KIND, document):
            name = test.word("parameterSet") or test.word("algorithm") or "an unnamed algorithm"
            scheme = SCHEMES.get(name.lower())
            if isinstance(scheme, ModuleLattice):
                _add_case(found[scheme.name], Case(test.name, scheme), test)
            else:
                found[name].unrunnable[suites.NOT_OURS] += 1
    if not found:
        raise Failure(f"{path} holds no test cases")
    return dict(found)


def _sources(path: Path) -> list[Path]:
    if not path.is_dir():
        return [path]
    files = [each for each in suites.json_files(path) if each.name.startswith(FILE_NAMES)]
    if not (files := [each for each in files if "_schema." not in each.name]):
        raise Failure(f"{path} holds no mlkem_*.json or mldsa_*.json, plain or gzipped")
    return files


def _add_case(suite: Suite, case: Case, test: Test) -> None:
    result = test.word("result")
    try:
        if result not in ("valid", "invalid"):
            raise Unrunnable(f'its result, "{result}", is neither valid nor invalid')
        _add_steps(case, test, is_valid=result == "valid")
        suite.cases.append(case)
    except Unrunnable as reason:
        if isinstance(reason, WrongLength) and result == "invalid":
            suite.of_other_lengths += 1
        else:
            suite.unrunnable[str(reason)] += 1


def _add_steps(case: Case, test: Test, is_valid: bool) -> None:
    def expected(*names: str) -> Expected:
        return test.expected(*names) if is_valid else None

    task = (case.scheme.family, test.word("type"))
    if task == ("ml-kem", "MLKEMKeyGen"):
        case.keypair(test["seed"], expected("ek", "dk"))
    elif task == ("ml-kem", "MLKEMEncapsTest"):
        case.load("pk", test["ek"])
        case.encapsulate(test["m"], expected("c", "K"))
    elif task == ("ml-kem", "MLKEMTest"):
        case.keypair(test["seed"], {"ek": test.optional("ek"), "dk": None})
        case.decapsulate(test["c"], expected("K"))
    elif task == ("ml-kem", "MLKEMDecapsValidationTest"):
        case.load("sk", test["dk"])
        case.decapsulate(test["c"], {"K": None} if is_valid and "K" not in test else expected("K"))
    elif task == ("ml-dsa", "MlDsaSign"):
        _add_signing(case, test, is_valid)
    elif task == ("ml-dsa", "MlDsaVerify"):
        case.load("pk", test["publicKey"])
        case.verify(_messages(test)[0], test["sig"], is_valid)
    else:
        raise Unrunnable(f'its type, "{task[1]}", is unknown')


def _add_signing(case: Case, test: Test, is_valid: bool) -> None:
    if "privateSeed" in test:
        pk = test.optional("publicKey")
        case.keypair(test["privateSeed"], {"publicKey": pk, "sk": None})
    else:
        case.load("sk", test["privateKey"])
    flags = test.own.get("flags")
    if not is_valid and isinstance(flags, list) and "InvalidPrivateKey" in flags:
        case.ask("check_sk", None)  # FIPS 204 does not ask the signer to check its key
        return
    coins = test.optional("rnd") or bytes(32)
    for message in _messages(test):
        case.sign(message, coins, test.expected("sig") if is_valid else None)


def _messages(test: Test) -> list[Message]:
    """The text with its context, its mu, or both."""
    found = [Message(test["mu"], is_mu=True)] if "mu" in test else []
    if "msg" in test or not found:
        found.insert(0, Message(test["msg"], test.optional("ctx") or b""))
    return found

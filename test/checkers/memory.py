"""What an operation takes from the stack, leaves on it, and does when randomness fails."""

from pathlib import Path

from anyring.errors import Failure
from anyring.runners import library
from anyring.runners.build import Build

from .traces import describe_remains

STACK_BYTES, COIN_BYTES = 256 * 1024, 8192  # as in own_stack.c
OUTPUT_BYTES = 8192  # room for any ciphertext and shared secret, or any signature
PAINTS = (0x00, 0xFF, 0xA5)


def host_stack(implementation, scheme, calls, build=None):
    """No output depends on the stack before, and the stack after depends on no secret."""
    source = Path(__file__).with_name("own_stack.c")
    sources = {source.name: source.read_text()}
    loaded = library.load(implementation, build or Build("host"), sources=sources)
    if "sign" in calls:
        calls = calls | {"detached sign": calls["sign"]}
    operations = list(calls)

    def run(operation, call, paint):
        buffers = bytearray().join(
            [
                call.pk.ljust(scheme.public_key_bytes),
                call.sk.ljust(scheme.secret_key_bytes),
                call.randombytes(COIN_BYTES),
                call.ct.ljust(OUTPUT_BYTES),
            ]
        )
        stack = bytearray([paint]) * STACK_BYTES
        loaded.call("run_on_stack", operations.index(operation), buffers, stack)
        return buffers, stack

    for operation, (first, *others) in calls.items():
        _, expected = run(operation, first, PAINTS[-1])
        for call in others:
            outputs, stacks = zip(*(run(operation, call, paint) for paint in PAINTS), strict=True)
            if outputs.count(outputs[0]) != len(outputs):
                raise Failure(f"{operation}: the output depends on what was on the stack")
            if stacks[-1] != expected:
                raise Failure(f"{operation}: {describe_remains(stacks[-1], expected)}")


def simulated_stack(kem, calls):
    """No output depends on the stack before. The check of traces compares what is left on it."""
    for operation, group in calls.items():
        for call in group[:6]:
            outputs = set()
            for paint in PAINTS:
                kem.library.caller.paint = paint
                outputs.add(call.run(kem))
            if len(outputs) > 1:
                raise Failure(f"{operation}: the output depends on what was on the stack")


def failing_randomness(kem):
    """Whichever request for random bytes fails, so does the operation, with outputs of zeros."""
    scheme = kem.scheme
    pk, sk = kem.keypair(lambda length: bytes(range(256)).ljust(length)[:length])
    keys = (scheme.public_key_bytes, scheme.secret_key_bytes), ()
    if hasattr(scheme, "signature_bytes"):
        signing = (scheme.signature_bytes,), (bytearray(8), b"text", 4, sk)
        shapes = {"crypto_sign_keypair": keys, "crypto_sign_signature": signing}
    else:
        encapsulation = (scheme.ciphertext_bytes, scheme.shared_secret_bytes), (pk,)
        shapes = {"crypto_kem_keypair": keys, "crypto_kem_enc": encapsulation}
    for operation, (lengths, inputs) in shapes.items():
        for doomed in range(1, 10):
            requests = []

            def source(length, requests=requests, doomed=doomed):
                requests.append(length)
                return None if len(requests) == doomed else b"\x5a" * length

            kem.library.randombytes = source
            outputs = [bytearray(b"\xee" * length) for length in lengths]
            status = kem.library.call(operation, *outputs, *inputs).value
            if len(requests) < doomed:
                assert doomed > 1 and status == 0
                break
            if status == 0:
                raise Failure(f"{operation} succeeds although request {doomed} for bytes failed")
            if any(map(any, outputs)):
                raise Failure(f"{operation} fails, but does not zero its outputs")

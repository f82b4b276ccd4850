"""Finds operands that push each layer of a kernel to its extreme, and tries them on the binary.

A copy of the kernel also logs the values of each layer, and a search climbs on one of them. Each
layer is linear modulo its prime, so big integers predict it from the answers to unit vectors. An
overflow anywhere before it would break that.
"""

import copy
import re
from collections.abc import Sequence
from functools import cache, cached_property
from pathlib import Path

import numpy as np

from anyring.errors import Failure
from anyring.generator.core.bounds import Lanes
from anyring.generator.core.check import Proof
from anyring.generator.core.header import kernel_header
from anyring.generator.core.ir import (
    S16,
    Buffer,
    Compute,
    Constant,
    Load,
    Loop,
    Mark,
    Pointer,
    Store,
    walk,
)
from anyring.generator.targets.intrinsics import source
from anyring.generator.targets.m4.printer import assembly

LINEAR_STAGE = re.compile(r"(inverse )?layer |products")
CORNERS, TRIALS = 40, 1500


def stages(proof):
    return [label for label in proof.stages if LINEAR_STAGE.match(label)]


class Observed:
    """`load(sources)` links further files with the implementation that holds the real kernel."""

    def __init__(self, proof, backend, load):
        self.proof, self.buffers = proof, [p.buffer for p in proof.kernel.arguments]
        self.starts = np.cumsum([0] + [buffer.padded_bytes for buffer in self.buffers]).tolist()
        self.kind = max((buffer.kind for buffer in self.buffers), key=lambda kind: kind.size)
        if all(isinstance(bound, Lanes) for each in proof.outputs.values() for bound in each):
            self.kind = S16  # each word that it marks holds two values
        arguments = map(_inputs, self.buffers, self.starts)
        self.linear, *others = (each for each in arguments if len(each))
        self.inputs = np.concatenate([self.linear, *others])
        kernel, labels = _logging(proof.kernel, self.kind)
        self.labels = np.array(labels)
        self.moduli = np.array([*map(cache(lambda x: _modulus(proof.kernel, x)), labels)])
        self.library = load(self._sources(Proof(kernel), backend))
        self._responses = {}

    def _sources(self, proof, backend):
        casts = "".join(f"(void *)(memory + {start}), " for start in self.starts[:-1])
        proof.outputs = self.proof.outputs | {"log": [self.kind.range]}
        lines = [f"typedef {self.kind.c_type} log_word;"]
        climb = Path(__file__).with_name("climb.c").read_text()
        run = f"void run(uint8_t *memory, log_word *log) {{ observed({casts}log); }}"
        if len(proof.kernel.arguments) == len(self.buffers):
            run = f"""log_word log_area[{len(self.labels)}] __attribute__((aligned(4)));
                void run(uint8_t *memory, log_word *log) {{
                    observed({casts.removesuffix(", ")});
                    __builtin_memcpy(log, log_area, sizeof log_area);
                }}"""
        files = {
            "climb.c": f'#include "observed.h"\n{run}\n{climb}',
            "observed.h": kernel_header(
                "observed.h", [proof], {"MEMORY_BYTES": self.starts[-1]}, lines
            ),
        }
        if backend == "m4":
            return files | assembly("A copy that logs.", [proof], "observed")
        return files | {"observed.c": source("A copy that logs.", [proof], "observed.h")}

    def pack(self, values):
        memory = np.zeros(self.starts[-1], np.uint8)
        for byte in range(4):
            has = self.inputs[:, 1] > byte
            memory[self.inputs[has, 0] + byte] = values[has] >> 8 * byte & 255
        return memory

    def unpack(self, memory):
        return np.array(
            [
                int.from_bytes(memory[at : at + size], "little", signed=low < 0)
                for at, size, low, _ in self.inputs.tolist()
            ]
        )

    def _empty_log(self):
        return np.zeros(len(self.labels), f"i{self.kind.size}")

    def run(self, values):
        """The log, and the arguments afterwards."""
        memory, log = self.pack(values), self._empty_log()
        self.library.call("run", memory, log)
        return log.astype(np.int64), memory

    def responses(self, values):
        """The log with the first operand zero, and what each of its elements adds to that."""
        rest = values[len(self.linear) :]
        if rest.tobytes() not in self._responses:
            units = np.eye(len(self.linear) + 1, len(self.linear), -1, np.int64)
            logs = np.array([self.run(np.append(unit, rest))[0] for unit in units])
            # Only the last is kept: one can take over 100 MB.
            self._responses = {rest.tobytes(): (logs[0], (logs[1:] - logs[0]) % self.moduli)}
        return self._responses[rest.tobytes()]

    @cached_property
    def _corners(self):
        """Operands at the ends of their bounds, their logs, and the generator that drew them."""
        random, (low, high) = np.random.default_rng(0), self.inputs[:, 2:].T.astype(np.int64)
        corners = [low, high, *np.where(random.random((CORNERS, len(low))) < 0.5, low, high)]
        return corners, np.array([self.run(corner)[0] for corner in corners]), random

    def extreme(self, label, sign):
        """Climbs on the value that varies most, from the best of some corners."""
        corners, logs, random = self._corners
        places, random = np.flatnonzero(self.labels == label), copy.deepcopy(random)
        heights = sign * logs[:, places]
        place = heights.std(axis=0).argmax()
        corner = heights[:, place].argmax()
        values, watched, level = corners[corner], places[place], sign * heights[corner, place]
        everything = np.arange(len(values))
        felt = self._felt(values, watched, level, everything, random) or everything
        memory = np.tile(self.pack(values), 2)
        self.library.call(
            "climb", memory, self._empty_log(), self.inputs[felt], len(felt), watched, sign, TRIALS
        )
        return self.unpack(memory.tobytes())

    def _felt(self, values, watched, level, suspects, random):
        """The inputs that move the watched value from `level`, by halving down to runs of eight."""
        changed, (low, high) = np.tile(values, (2, 1)), self.inputs[suspects, 2:].T
        changed[:, suspects] = random.integers(low, high, (2, len(low)), endpoint=True)
        if all(self.run(each)[0][watched] == level for each in changed):
            return []
        if len(suspects) <= 8:
            return [*suspects]
        halves = np.array_split(suspects, 2)
        return [x for half in halves for x in self._felt(values, watched, level, half, random)]

    def compare_with_integers(self, values, log):
        base, matrix = self.responses(values)
        terms = values[: len(self.linear), None] % self.moduli * matrix % self.moduli
        if len(wrong := np.flatnonzero((base + terms.sum(0) - log) % self.moduli)):
            label = self.labels[wrong[0]]
            raise Failure(f"{self.proof.kernel.name}: {label} differs from integer arithmetic")

    def confirm(self, values):
        """Returns the log, if it is right, keeps its bounds, and is that of the real kernel."""
        name, (log, after) = self.proof.kernel.name, self.run(values)
        self.compare_with_integers(values, log)
        for label in stages(self.proof):
            found, bound = log[self.labels == label], self.proof.stages[label]
            if found.min() < bound.low or found.max() > bound.high:
                raise Failure(f"{name}: {label} reaches {abs(found).max()}, beyond {bound}")
        arguments = np.split(self.pack(values), self.starts[1:-1])
        self.library.call(name, *arguments)
        if (np.concatenate(arguments) != after).any():
            raise Failure(f"{name} differs from the copy that logs its layers")
        return log


def check(proof, backend, load):
    """By stage: the share of its proved bound that was reached."""
    observed, reached = Observed(proof, backend, load), {}
    for label in stages(proof):
        logs = [observed.confirm(observed.extreme(label, sign)) for sign in (1, -1)]
        height = max(abs(log[observed.labels == label]).max() for log in logs)
        reached[label] = height / proof.stages[label].magnitude
    return reached


def _inputs(buffer, start):
    """Rows of climb.c's `struct input`."""
    holds = buffer.holds if isinstance(buffer.holds, Sequence) else [buffer.holds] * buffer.count
    rows = []
    for index, bound in enumerate(holds):
        lanes = bound.lanes if isinstance(bound, Lanes) else [bound] * (bound is not None)
        for number, lane in enumerate(lanes):
            size = buffer.kind.size // len(lanes)
            rows.append(
                (start + index * buffer.kind.size + number * size, size, lane.low, lane.high)
            )
    return np.array(rows, np.int32)


def _logging(original, element):
    """The copy, and the stage of each element of its log."""
    kernel, labels = copy.deepcopy(original), []
    kinds = (step.kind for step in walk(kernel.body) if isinstance(step, Load | Store))
    register = max(kinds, key=lambda kind: kind.size)  # a word, or a whole vector
    log = Pointer(Buffer("log", element, 0, written=True))

    def instrument(steps):
        for step in steps:
            yield step
            start = len(labels)
            if isinstance(step, Loop):
                step.body = [*instrument(step.body)]
                if one_pass := labels[start:]:
                    step.strides[log] = len(one_pass) * element.size
                    labels.extend(one_pass * (step.count - 1))
            elif isinstance(step, Mark) and LINEAR_STAGE.match(step.label):
                for value in step.values:
                    yield Store(value, log, len(labels) * element.size, register)
                    labels.extend([step.label] * (register.size // element.size))

    kernel.name, kernel.body = "observed", [*instrument(kernel.body)]
    if len(kernel.arguments) == 4 and register.size == 4:
        log.buffer.name, log.buffer.words = "log_area", []  # no register is left: it is a symbol
    else:
        kernel.arguments.append(log)
    log.buffer.count = len(labels)
    for number, table in enumerate(kernel.tables):
        table.name = f"observed_table{number}"
    return kernel, labels


def _modulus(kernel, label):
    """The label names it, unless the kernel has only one."""
    if named := re.search(r"modulo (\d+)", label):
        return int(named[1])
    (modulus,) = kernel.reducers or _constant_moduli(kernel)
    return modulus


def _constant_moduli(kernel):
    steps = [*walk(kernel.body)]
    words = {step.result: step.word for step in steps if isinstance(step, Constant)}
    return {
        words[step.operands[step.operation.parameters.index("modulus")]]
        for step in steps
        if isinstance(step, Compute) and "modulus" in step.operation.parameters
    }

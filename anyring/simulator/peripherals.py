"""The STM32F407's clock tree, USART2, RNG and cycle counter, as far as firmware here uses them.

Where the chip would ignore an access, garble a byte or hang, these raise Misuse.
"""

from __future__ import annotations

import random
from collections import deque
from collections.abc import Callable, Iterator
from enum import Enum

RCC_CR, RCC_PLLCFGR, RCC_CFGR = 0x4002_3800, 0x4002_3804, 0x4002_3808
AHB1ENR, AHB2ENR, APB1ENR = 0x4002_3830, 0x4002_3834, 0x4002_3840
PWR_CR, FLASH_ACR = 0x4000_7000, 0x4002_3C00
GPIOA_MODER, GPIOA_AFRL = 0x4002_0000, 0x4002_0020
USART_SR, USART_DR, USART_BRR, USART_CR1 = range(0x4000_4400, 0x4000_4410, 4)
RNG_CR, RNG_SR, RNG_DR = range(0x5006_0800, 0x5006_080C, 4)
DWT_CTRL, DWT_CYCCNT, CPACR, DEMCR = 0xE000_1000, 0xE000_1004, 0xE000_ED88, 0xE000_EDFC
REGIONS = {0x4000_0000: 0x3_0000, 0x5006_0000: 0x1000, 0xE000_0000: 0x1_0000}

# Each peripheral's registers, and the bit that gives it a clock.
GATES = {
    "GPIOA": (range(GPIOA_MODER, GPIOA_MODER + 0x28, 4), AHB1ENR, 0),
    "USART2": ((USART_SR, USART_DR, USART_BRR, USART_CR1), APB1ENR, 17),
    "PWR": ((PWR_CR,), APB1ENR, 28),
    "RNG": ((RNG_CR, RNG_SR, RNG_DR), AHB2ENR, 6),
    "the cycle counter": ((DWT_CTRL, DWT_CYCCNT), DEMCR, 24),
}
UNGATED = (RCC_CR, RCC_PLLCFGR, RCC_CFGR, AHB1ENR, AHB2ENR, APB1ENR, FLASH_ACR, CPACR, DEMCR)
RESET_VALUES = {RCC_CR: 0x83, RCC_PLLCFGR: 0x2400_3010, PWR_CR: 1 << 14, GPIOA_MODER: 0xA800_0000}

MHZ = 1_000_000
INTERNAL_HERTZ, CRYSTAL_HERTZ, HERTZ_PER_WAIT_STATE = 16 * MHZ, 8 * MHZ, 30 * MHZ
BAUD = 38400
TX_PIN, RX_PIN, TRANSMITTER, RECEIVER = 2, 3, 3, 2
SENDER_READY, RECEIVED = 0xC0, 0x20
RNG_READY, RNG_CLOCK_ERROR, RNG_SEED_ERROR = 0x01, 0x02, 0x04
RNG_LATCHED_CLOCK_ERROR, RNG_LATCHED_SEED_ERROR = 0x20, 0x40
WEAK_WORD = 0x5555_5555  # what the RNG makes during a seed error


class SeedError(Enum):
    """Each sets the latched flag, and leaves a weak word to be read."""

    LASTING = "it lasts until the flag is cleared"
    PASSED = "the RNG has recovered by the time that the status is read"
    SUDDEN = "it strikes between the reading of the status and that of the word"


class Misuse(Exception):
    pass


class Peripherals:
    def __init__(
        self, cycles: Callable[[], int], requests: Iterator[bytes], send: Callable[[int], None]
    ) -> None:
        self._cycles, self._requests, self._send = cycles, requests, send
        self.counter_start = 0
        generator = random.Random(0)
        self.entropy: Iterator[int | SeedError] = iter(lambda: generator.getrandbits(32), -1)
        self._waiting: int | SeedError | None = None
        self._received: deque[int] = deque()
        self._polled = False
        gated = [address for addresses, _, _ in GATES.values() for address in addresses]
        self._values = dict.fromkeys([*UNGATED, *gated], 0) | RESET_VALUES
        self._readers = {
            USART_SR: self._serial_status,
            USART_DR: self._receive,
            RNG_SR: self._random_status,
            RNG_DR: self._random_word,
            DWT_CYCCNT: self._count,
        }
        self._settle()

    def take_over(self, earlier: Peripherals) -> None:
        """Starts from the registers that another image left, as after a jump with no reset."""
        self._values = dict(earlier._values)
        self._settle()

    def read(self, address: int) -> int:
        if address not in self._clocked:
            raise self._unreachable(address)
        reader = self._readers.get(address)
        return reader() if reader else self._values[address]

    def write(self, address: int, value: int) -> None:
        if address not in self._clocked:
            raise self._unreachable(address)
        if address == USART_DR:
            if self._cannot_send:
                raise Misuse(self._cannot_send)
            self._polled = False
            self._send(value & 0xFF)
        elif address == RNG_SR:
            self._values[RNG_SR] &= value
            self._waiting = WEAK_WORD if isinstance(self._waiting, SeedError) else self._waiting
        elif address == RCC_CR and not value >> (24 if self._field(RCC_CFGR, 2, 2) else 0) & 1:
            raise Misuse("the oscillator that clocks the core is switched off")
        elif address == RCC_PLLCFGR and self._field(RCC_CR, 24):
            raise Misuse("the PLL is configured while it runs")
        else:
            self._values[address] = value
            self._settle()

    def _field(self, address: int, shift: int, width: int = 1) -> int:
        return self._values[address] >> shift & (1 << width) - 1

    def _unreachable(self, address: int) -> Misuse:
        for name, (addresses, _, _) in GATES.items():
            if address in addresses:
                return Misuse(f"{name} is used while its clock is off")
        return Misuse(f"no modelled register at {address:#010x}")

    def _settle(self) -> None:
        """Works out all that follows from the configuration. Oscillators start at once."""
        self._clocked = set(UNGATED)
        for addresses, gate, bit in GATES.values():
            self._clocked.update(addresses if self._field(gate, bit) else ())
        pll = self._oscillator_hertz()
        ready = self._field(RCC_CR, 0) << 1 | self._field(RCC_CR, 16) << 17 | bool(pll) << 25
        self._values[RCC_CR] = self._values[RCC_CR] & ~(1 << 1 | 1 << 17 | 1 << 25) | ready
        source = 2 if pll and self._field(RCC_CFGR, 0, 2) == 2 else 0
        if not (source or self._field(RCC_CR, 0)):
            raise Misuse("the core is switched to an oscillator that is off")
        self._values[RCC_CFGR] = self._values[RCC_CFGR] & ~0xC | source << 2

        system = pll / (2 * self._field(RCC_PLLCFGR, 16, 2) + 2) if source else INTERNAL_HERTZ
        self.core_hertz = system / (1, 2, 4, 8, 16, 64, 128, 256, 512)[self._divider(4, 4)]
        self._bus_hertz = self.core_hertz / 2 ** self._divider(10, 3)
        self._random_hertz = pll / max(self._field(RCC_PLLCFGR, 24, 4), 1)
        if self.core_hertz > 168 * MHZ or self._bus_hertz > 42 * MHZ:
            raise Misuse("the core or APB1 is clocked beyond its limit")
        if self.core_hertz > HERTZ_PER_WAIT_STATE * (self._field(FLASH_ACR, 0, 3) + 1):
            raise Misuse(f"flash has too few wait states for {self.core_hertz / MHZ:g} MHz")
        self._random_is_clocked = self.core_hertz / 16 < self._random_hertz <= 48 * MHZ
        if self._field(RNG_CR, 2) and not self._random_is_clocked:
            self._values[RNG_SR] |= RNG_LATCHED_CLOCK_ERROR
        self._cannot_send = self._serial_problem(TX_PIN, TRANSMITTER)
        self._cannot_receive = self._serial_problem(RX_PIN, RECEIVER)

    def _divider(self, shift: int, width: int) -> int:
        """0 if this prescaler's top bit is clear, else its steps from 1."""
        return max(self._field(RCC_CFGR, shift, width) - (1 << (width - 1)) + 1, 0)

    def _oscillator_hertz(self) -> float:
        """Of the PLL, and 0 if that does not run."""
        crystal = CRYSTAL_HERTZ * self._field(RCC_CR, 16)
        source = crystal if self._field(RCC_PLLCFGR, 22) else INTERNAL_HERTZ
        if not (source and self._field(RCC_CR, 24)):
            return 0
        hertz = source * self._field(RCC_PLLCFGR, 6, 9) / max(self._field(RCC_PLLCFGR, 0, 6), 1)
        if not 100 * MHZ <= hertz <= 432 * MHZ:
            raise Misuse(f"the PLL cannot run at {hertz / MHZ:g} MHz")
        return hertz

    def _serial_problem(self, pin: int, direction: int) -> str:
        if not (self._field(USART_CR1, 13) and self._field(USART_CR1, direction)):
            return "USART2 is used while it is disabled"
        if (self._field(GPIOA_MODER, 2 * pin, 2), self._field(GPIOA_AFRL, 4 * pin, 4)) != (2, 7):
            return f"PA{pin} is not routed to USART2"
        baud = self._bus_hertz / max(self._values[USART_BRR], 1)
        return f"USART2 runs at {baud:.0f} baud, not {BAUD}" if abs(baud / BAUD - 1) > 0.02 else ""

    def _serial_status(self) -> int:
        # Sending never has to wait, so firmware that asks twice is waiting for input.
        if self._polled and not self._received:
            self._received.extend(next(self._requests, b""))
            if self._cannot_receive or not self._received:
                raise Misuse(self._cannot_receive or "waiting for input that will not come")
        self._polled = True
        return SENDER_READY | RECEIVED if self._received else SENDER_READY

    def _receive(self) -> int:
        self._polled = False
        return self._received.popleft() if self._received else 0

    def _random_status(self) -> int:
        if not self._field(RNG_CR, 2):
            return 0
        if not self._random_is_clocked:
            return RNG_CLOCK_ERROR | RNG_LATCHED_CLOCK_ERROR | self._values[RNG_SR]
        if self._waiting is None:
            self._waiting = next(self.entropy)
        if self._waiting in (SeedError.LASTING, SeedError.PASSED):
            self._values[RNG_SR] |= RNG_LATCHED_SEED_ERROR
        state = RNG_SEED_ERROR if self._waiting is SeedError.LASTING else RNG_READY
        return state | self._values[RNG_SR]

    def _random_word(self) -> int:
        if not self._random_status() & RNG_READY:
            return 0
        word, self._waiting = self._waiting, None
        if isinstance(word, int):
            return word
        self._values[RNG_SR] |= RNG_LATCHED_SEED_ERROR
        return WEAK_WORD

    def _count(self) -> int:
        return (self.counter_start + self._cycles() * self._field(DWT_CTRL, 0)) % 2**32

/* STM32L4R5ZI on its internal oscillators. The serial line is LPUART1, on PG7 and PG8, which
 * the board's ST-LINK passes on. */
#include "stm32/stm32.h"

#define RCC_CR REGISTER(0x40021000)
#define RCC_CFGR REGISTER(0x40021008)
#define RCC_PLLCFGR REGISTER(0x4002100C)
#define RCC_AHB2ENR REGISTER(0x4002104C)
#define RCC_APB1ENR1 REGISTER(0x40021058)
#define RCC_APB1ENR2 REGISTER(0x4002105C)
#define RCC_CCIPR REGISTER(0x40021088)
#define RCC_CRRCR REGISTER(0x40021098)
#define PWR_CR1 REGISTER(0x40007000)
#define PWR_CR2 REGISTER(0x40007004)
#define PWR_SR2 REGISTER(0x40007014)
#define FLASH_ACR REGISTER(0x40022000)
#define LPUART_CR1 REGISTER(0x40008000)
#define LPUART_CR3 REGISTER(0x40008008)
#define LPUART_BRR REGISTER(0x4000800C)
#define LPUART_ISR REGISTER(0x4000801C)
#define LPUART_RDR REGISTER(0x40008024)
#define LPUART_TDR REGISTER(0x40008028)
#define GPIOG 0x48001800

enum { CR_HSI_ON = 8, CR_HSI_READY = 10, CR_PLL_ON = 24, CR_PLL_READY = 25 };
enum { CRRCR_HSI48_ON = 0, CRRCR_HSI48_READY = 1, CCIPR_LPUART = 10, CCIPR_48_MHZ = 26 };
enum { SOURCE_HSI = 1, SOURCE_PLL = 3, CFGR_SOURCE_IN_USE = 2, CFGR_DIVIDERS = 4 };
enum { AHB2_GPIOG = 6, AHB2_RNG = 18, APB1_PWR = 28, APB1_LPUART = 0 };
enum { PWR_RANGE = 9, PWR_PORT_G_SUPPLY = 9, PWR_RANGE_CHANGING = 10 };
enum { ISR_RECEIVED = 5, ISR_READY = 7, CR1_ENABLE = 0, CR1_RECEIVE = 2, CR1_TRANSMIT = 3 };
enum { CR3_IGNORE_OVERRUN = 12 };

/* The core gets 10 / r times the 16 MHz of HSI16. Above 80 MHz it would need boost mode. */
#define PLL(r) (((r) / 2 - 1) << 25 | BIT(24) | 10 << 8 | 2)
#define BAUD_DIVIDER(r) ((UINT64_C(256) * 160000000 / (r) + BAUD / 2) / BAUD)

static const struct clocks {
    uint32_t pll, wait_states, baud_divider;
} modes[] = {
    [CLOCK_FAST] = {PLL(2), 3, BAUD_DIVIDER(2)},
    [CLOCK_BENCHMARK] = {PLL(8), 0, BAUD_DIVIDER(8)},
};

static void select_clock(uint32_t source) {
    set_field(&RCC_CFGR, 0, 2, source);
    wait_for_field(&RCC_CFGR, CFGR_SOURCE_IN_USE, 2, source);
}

/* A flasher or a boot loader may jump here with its own PLL running, which cannot be changed. */
static void stop_pll(void) {
    select_clock(SOURCE_HSI);
    RCC_CR &= ~BIT(CR_PLL_ON);
    wait_for_field(&RCC_CR, CR_PLL_READY, 1, 0);
}

static void start_clocks(const struct clocks *clocks) {
    RCC_CR |= BIT(CR_HSI_ON);
    wait_for(&RCC_CR, BIT(CR_HSI_READY));
    enable_clock(&RCC_APB1ENR1, BIT(APB1_PWR));
    set_field(&PWR_CR1, PWR_RANGE, 2, 1);
    while (PWR_SR2 & BIT(PWR_RANGE_CHANGING)) {
    }
    stop_pll();
    set_field(&RCC_CFGR, CFGR_DIVIDERS, 10, 0);
    set_field(&RCC_CCIPR, CCIPR_LPUART, 2, 0); /* APB1 */
    set_field(&RCC_CCIPR, CCIPR_48_MHZ, 2, 0); /* HSI48 */
    RCC_PLLCFGR = clocks->pll;
    RCC_CR |= BIT(CR_PLL_ON);
    wait_for(&RCC_CR, BIT(CR_PLL_READY));
    FLASH_ACR = FLASH_ACCELERATORS | clocks->wait_states;
    wait_for_field(&FLASH_ACR, 0, 4, clocks->wait_states);
    select_clock(SOURCE_PLL);
    RCC_CRRCR |= BIT(CRRCR_HSI48_ON); /* for the RNG */
    wait_for(&RCC_CRRCR, BIT(CRRCR_HSI48_READY));
}

void hal_setup(enum clock_mode mode) {
    start_clocks(&modes[mode]);
    PWR_CR2 |= BIT(PWR_PORT_G_SUPPLY);
    enable_clock(&RCC_AHB2ENR, BIT(AHB2_GPIOG) | BIT(AHB2_RNG));
    enable_clock(&RCC_APB1ENR2, BIT(APB1_LPUART));
    stm32_route_pin(GPIOG, 7, 8);
    stm32_route_pin(GPIOG, 8, 8);
    LPUART_CR1 = 0; /* the next two can be written only while it is disabled */
    LPUART_CR3 = BIT(CR3_IGNORE_OVERRUN); /* or else one overrun would stop all reception */
    LPUART_BRR = modes[mode].baud_divider;
    LPUART_CR1 = BIT(CR1_ENABLE) | BIT(CR1_TRANSMIT) | BIT(CR1_RECEIVE);
    stm32_start_cycle_counter();
}

void hal_send_byte(uint8_t byte) {
    wait_for(&LPUART_ISR, BIT(ISR_READY));
    LPUART_TDR = byte;
}

int hal_receive_byte(void) {
    wait_for(&LPUART_ISR, BIT(ISR_RECEIVED));
    return (int)(LPUART_RDR & 0xFF);
}

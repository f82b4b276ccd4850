/* STM32F407VG with an 8 MHz crystal. The serial line is USART2: TX on PA2, RX on PA3. */
#include "stm32/stm32.h"

#define RCC_CR REGISTER(0x40023800)
#define RCC_PLLCFGR REGISTER(0x40023804)
#define RCC_CFGR REGISTER(0x40023808)
#define RCC_AHB1ENR REGISTER(0x40023830)
#define RCC_AHB2ENR REGISTER(0x40023834)
#define RCC_APB1ENR REGISTER(0x40023840)
#define PWR_CR REGISTER(0x40007000)
#define FLASH_ACR REGISTER(0x40023C00)
#define USART_SR REGISTER(0x40004400)
#define USART_DR REGISTER(0x40004404)
#define USART_BRR REGISTER(0x40004408)
#define USART_CR1 REGISTER(0x4000440C)
#define GPIOA 0x40020000

enum { CR_HSI_ON = 0, CR_HSI_READY = 1 };
enum { CR_HSE_ON = 16, CR_HSE_READY = 17, CR_PLL_ON = 24, CR_PLL_READY = 25 };
enum { SOURCE_HSI = 0, SOURCE_PLL = 2, CFGR_SOURCE_IN_USE = 2, CFGR_APB1 = 10, CFGR_APB2 = 13 };
enum { AHB1_GPIOA = 0, AHB2_RNG = 6, APB1_USART2 = 17, APB1_PWR = 28, PWR_SCALE_1 = 14 };
enum { SR_RECEIVED = 5, SR_READY = 7, CR1_RECEIVE = 2, CR1_TRANSMIT = 3, CR1_ENABLE = 13 };
enum { UNDIVIDED = 0, HALVED = 4, QUARTERED = 5 };

/* The crystal is divided by 8. The core gets n / p MHz, and the RNG n / q = 48 MHz. */
#define PLL(n, p, q) (BIT(29) | (q) << 24 | BIT(22) | ((p) / 2 - 1) << 16 | (n) << 6 | 8)

static const struct clocks {
    uint32_t pll, dividers, wait_states, apb1_hertz;
} modes[] = {
    [CLOCK_FAST] = {PLL(336, 2, 7), QUARTERED << CFGR_APB1 | HALVED << CFGR_APB2, 5, 42000000},
    [CLOCK_BENCHMARK] = {PLL(192, 8, 4), HALVED << CFGR_APB1 | UNDIVIDED << CFGR_APB2, 0, 12000000},
};

static void select_clock(uint32_t source) {
    set_field(&RCC_CFGR, 0, 2, source);
    wait_for_field(&RCC_CFGR, CFGR_SOURCE_IN_USE, 2, source);
}

/* A flasher or a boot loader may jump here with its own PLL running, which cannot be changed. */
static void stop_pll(void) {
    RCC_CR |= BIT(CR_HSI_ON);
    wait_for(&RCC_CR, BIT(CR_HSI_READY));
    select_clock(SOURCE_HSI);
    RCC_CR &= ~BIT(CR_PLL_ON);
    wait_for_field(&RCC_CR, CR_PLL_READY, 1, 0);
}

static void start_clocks(const struct clocks *clocks) {
    stop_pll();
    RCC_CR |= BIT(CR_HSE_ON);
    wait_for(&RCC_CR, BIT(CR_HSE_READY));
    enable_clock(&RCC_APB1ENR, BIT(APB1_PWR));
    PWR_CR |= BIT(PWR_SCALE_1);
    RCC_CFGR = clocks->dividers;
    RCC_PLLCFGR = clocks->pll;
    RCC_CR |= BIT(CR_PLL_ON);
    wait_for(&RCC_CR, BIT(CR_PLL_READY));
    FLASH_ACR = FLASH_ACCELERATORS | clocks->wait_states;
    wait_for_field(&FLASH_ACR, 0, 3, clocks->wait_states);
    select_clock(SOURCE_PLL);
}

void hal_setup(enum clock_mode mode) {
    start_clocks(&modes[mode]);
    enable_clock(&RCC_AHB1ENR, BIT(AHB1_GPIOA));
    enable_clock(&RCC_AHB2ENR, BIT(AHB2_RNG));
    enable_clock(&RCC_APB1ENR, BIT(APB1_USART2));
    stm32_route_pin(GPIOA, 2, 7);
    stm32_route_pin(GPIOA, 3, 7);
    USART_BRR = (modes[mode].apb1_hertz + BAUD / 2) / BAUD;
    USART_CR1 = BIT(CR1_ENABLE) | BIT(CR1_TRANSMIT) | BIT(CR1_RECEIVE);
    (void)USART_SR; /* with the next, it drops what an earlier image had received */
    (void)USART_DR;
    stm32_start_cycle_counter();
}

void hal_send_byte(uint8_t byte) {
    wait_for(&USART_SR, BIT(SR_READY));
    USART_DR = byte;
}

int hal_receive_byte(void) {
    wait_for(&USART_SR, BIT(SR_RECEIVED));
    return (int)(USART_DR & 0xFF);
}

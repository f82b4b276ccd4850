/* The hooks that Unicorn calls for every block and instruction. They are in C because a Python
 * callback costs a hundred times more. Python decodes each block once, and hears only of events.
 * probe.py mirrors these types. */
#include <stdint.h>

enum event { NEW_BLOCK, BREAKPOINT, NO_FUEL, OVERFLOW, UNALIGNED, BELOW_STACK, CHECKPOINT, STEP };
enum step { STEP_BLOCK, STEP_ADDRESS, STEP_DIVISION };
enum flag { ACCESSES = 1, NEEDS_ALIGNMENT = 2, MOVES_STACK = 4, DIVIDES = 8, INDEXES_RAM = 16 };

#define CHECKPOINT_STEPS 65536
#define RAM_START 0x20000000

/* What is known about one halfword of code. */
struct site {
    uint64_t spent;               /* cycles so far, in the block that starts here */
    uint32_t block_bytes, cycles; /* of that block; 0 bytes until it is decoded */
    int32_t offset;               /* of the instruction's address */
    uint8_t landing, leaving;     /* cycles of a taken branch to and from the block */
    uint8_t breakpoint, flags;    /* of the block; of the instruction */
    uint8_t first, second, shift; /* base and index registers, or a division's operands */
};

struct probe {
    int (*read_register)(void *engine, int number, void *value);
    void (*notify)(int event, uint32_t value, int step);
    struct site *sites;
    uint32_t (*path)[2]; /* if there is room, the start and size of each block that ran */
    uint64_t path_length, path_room;
    uint64_t cycles, trace_hash, trace_steps;
    uint64_t window; /* each step after this many checkpoints is reported */
    int64_t fuel;    /* blocks left to run */
    uint32_t code_start, code_bytes, stack_limit, lowest_sp;
    uint32_t position, block_end, leaving; /* the present instruction or block, and its exit */
    uint8_t sp_number, decoding, tracing;
};

static uint32_t read_register(void *engine, const struct probe *probe, int number) {
    uint64_t value = 0; /* every address lies below 4 GiB, even on a 64-bit core */
    if (number) {
        probe->read_register(engine, number, &value);
    }
    return (uint32_t)value;
}

static uint32_t checked_sp(void *engine, struct probe *probe) {
    uint32_t sp = read_register(engine, probe, probe->sp_number);
    if (sp < probe->lowest_sp) {
        probe->lowest_sp = sp;
        if (sp < probe->stack_limit) {
            probe->notify(OVERFLOW, sp, 0);
        }
    }
    return sp;
}

static void trace(struct probe *probe, enum step step, uint32_t value) {
    if (!probe->tracing) {
        return;
    }
    uint64_t mixed = probe->trace_hash ^ ((uint64_t)probe->position << 32 | value);
    mixed *= UINT64_C(0x9E3779B97F4A7C15);
    probe->trace_hash = mixed ^ mixed >> 29;
    if (probe->trace_steps / CHECKPOINT_STEPS == probe->window) {
        probe->notify(STEP, value, (int)step);
    }
    if (++probe->trace_steps % CHECKPOINT_STEPS == 0) {
        probe->notify(CHECKPOINT, 0, 0);
    }
}

static struct site *site_at(const struct probe *probe, uint64_t address) {
    uint64_t offset = address - probe->code_start;
    return offset < probe->code_bytes ? &probe->sites[offset / 2] : 0;
}

void probe_block(void *engine, uint64_t address, uint32_t bytes, struct probe *probe) {
    struct site *site = site_at(probe, address);
    checked_sp(engine, probe); /* before moving on, so that the culprit is named */
    if (--probe->fuel < 0) {
        probe->notify(NO_FUEL, 0, 0);
    }
    if (!site) {
        return;
    }
    probe->position = (uint32_t)address;
    if (probe->decoding && site->block_bytes != bytes) {
        probe->notify(NEW_BLOCK, bytes, 0);
    }
    uint32_t refill = probe->leaving && address != probe->block_end;
    refill *= probe->leaving + site->landing;
    probe->cycles += refill;
    if (site->breakpoint) {
        probe->notify(BREAKPOINT, 0, 0);
    }
    probe->cycles += site->cycles;
    site->spent += refill + site->cycles;
    if (probe->path_length < probe->path_room) {
        probe->path[probe->path_length][0] = (uint32_t)address;
        probe->path[probe->path_length++][1] = bytes;
    }
    probe->block_end = (uint32_t)address + bytes;
    probe->leaving = site->leaving;
    trace(probe, STEP_BLOCK, 0);
}

void probe_instruction(void *engine, uint64_t address, uint32_t bytes, struct probe *probe) {
    const struct site *site = site_at(probe, address);
    (void)bytes;
    if (!site) {
        return;
    }
    probe->position = (uint32_t)address;
    if (!(site->flags & (ACCESSES | DIVIDES))) {
        return;
    }
    uint32_t first = read_register(engine, probe, site->first);
    uint32_t second = read_register(engine, probe, site->second);
    if (site->flags & DIVIDES) {
        trace(probe, STEP_DIVISION, first);
        trace(probe, STEP_DIVISION, second);
        return;
    }
    uint32_t target = first + (second << site->shift) + (uint32_t)site->offset;
    uint32_t sp = checked_sp(engine, probe);
    if ((site->flags & NEEDS_ALIGNMENT) && target % 4) {
        probe->notify(UNALIGNED, target, 0);
    }
    if (!(site->flags & MOVES_STACK) && target >= probe->stack_limit && target < sp) {
        probe->notify(BELOW_STACK, target, 0);
    }
    trace(probe, STEP_ADDRESS, (site->flags & INDEXES_RAM) && target >= RAM_START ? 0 : target);
}

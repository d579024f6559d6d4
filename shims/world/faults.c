/* The world has room for two sets of faults. A new one is written beside the one in force, and
 * takes over when the generation goes up. A rule's tally carries its generation, so a call that was
 * slow can neither count nor fire a rule that has been replaced meanwhile. */
#include "shims/world/faults.h"

#include <string.h>

#define FIRED (UINT64_C(1) << 47)
#define MATCHES (FIRED - 1)
#define TAG (~(FIRED | MATCHES))

/* Never 0, which marks a closed tally. */
static uint64_t tag_of(uint32_t generation)
{
    return (uint64_t)(generation % UINT16_MAX + 1) << 48;
}

static void mark(_Atomic uint8_t *sets, unsigned set, bool is_on)
{
    if (is_on)
        *sets |= 1U << set;
    else
        *sets &= ~(1U << set);
}

/* Says, where a call can see it in one load, what a set of faults touches. */
static void arm(struct world *world, unsigned set, bool armed)
{
    mark(&world->is_unwell, set, armed && world->faults[set].states.any);
    for (unsigned r = 0; r < world_rule_count(&world->faults[set]); r++) {
        const struct world_rule *rule = &world->faults[set].rules[r];

        for (unsigned byte = 0; byte < sizeof rule->functions; byte++)
            for (unsigned bits = rule->functions[byte]; bits; bits &= bits - 1)
                mark(&world->functions[byte * 8 + __builtin_ctz(bits)].armed, set, armed);
    }
}

static void write_faults(struct world *world, uint32_t generation,
                         const struct world_faults *faults, unsigned kept)
{
    unsigned set = generation % 2;

    for (unsigned r = 0; r < faults->rule_count; r++)
        world->tallies[set][r] = tag_of(generation) | (r < kept ? world_rule_matches(world, r) : 0);
    memcpy(&world->faults[set], faults,
           offsetof(struct world_faults, rules) + faults->rule_count * sizeof faults->rules[0]);
    arm(world, set, true);
}

void world_reset(struct world *world, const struct world_machine *machine,
                 const struct world_faults *faults)
{
    /* A new file is all zeros: leaving its pages untouched shortens `gpufault run`. */
    if (world->magic) {
        if (world->note_count) {
            memset(world->notes, 0, sizeof world->notes);
            world->reader_stack[0] = '\0';
        }
        memset(world->functions, 0, sizeof world->functions);
        memset(&world->asked, 0,
               world->asked.count ? sizeof world->asked : offsetof(struct world_asked, count));
        world->fault_stack[0] = '\0';
        memset(world, 0, offsetof(struct world, recording));
    }
    world->magic = WORLD_MAGIC;
    world->size = sizeof *world;
    memcpy(&world->machine, machine,
           offsetof(struct world_machine, devices) +
               machine->device_count * sizeof machine->devices[0]);
    write_faults(world, 0, faults, 0);
}

void world_set_faults(struct world *world, const struct world_faults *faults, unsigned kept)
{
    uint32_t old = world->generation;

    write_faults(world, old + 1, faults, kept);
    world->generation = old + 1;
    for (unsigned r = 0; r < world_rule_count(&world->faults[old % 2]); r++)
        if (!(atomic_exchange(&world->tallies[old % 2][r], 0) & FIRED))
            world_note(world, WORLD_NOTE_UNFIRED_RULE, world->faults[old % 2].rules[r].text);
    arm(world, old % 2, false);
}

enum world_tally world_tally(struct world *world, uint32_t generation, unsigned rule, bool may_fire)
{
    const struct world_rule *when = &world->faults[generation % 2].rules[rule];
    _Atomic uint64_t *tally = &world->tallies[generation % 2][rule];

    for (uint64_t before = *tally; (before & TAG) == tag_of(generation);) {
        uint64_t number = (before & MATCHES) + 1;
        bool fires = may_fire && number >= when->first && number <= when->last;

        if (atomic_compare_exchange_weak(tally, &before, (before + 1) | (fires ? FIRED : 0)))
            return !fires ? WORLD_COUNTED : before & FIRED ? WORLD_FIRED_AGAIN : WORLD_FIRED;
    }
    return WORLD_REPLACED;
}

uint64_t world_rule_matches(const struct world *world, unsigned rule)
{
    return world->tallies[world->generation % 2][rule] & MATCHES;
}

uint32_t world_rules_fired(const struct world *world)
{
    uint32_t fired = 0;

    for (unsigned r = 0; r < world_rule_count(world_faults(world)); r++)
        fired |= world->tallies[world->generation % 2][r] & FIRED ? 1U << r : 0;
    return fired;
}

void world_note_unfired(struct world *world)
{
    uint32_t fired = world_rules_fired(world);

    for (unsigned r = 0; r < world_rule_count(world_faults(world)); r++)
        if (!(fired & 1U << r))
            world_note(world, WORLD_NOTE_UNFIRED_RULE, world_faults(world)->rules[r].text);
}

/* The faults in force: setting them, and counting the calls that their rules match. A process may
 * be stopped or killed at any point, so no call ever waits for another. */
#pragma once

#include "shims/world/world.h"

/* Starts a case, which no process is in yet: sets the machine and faults, and clears all that was
 * counted or noted. */
void world_reset(struct world *world, const struct world_machine *machine,
                 const struct world_faults *faults);

/* Replaces the faults under running processes, each of whose calls meets the old ones or the new.
 * Restarts when=, except that the first `kept` rules count on. Notes each earlier rule
 * that never fired. Two callers must not overlap. */
void world_set_faults(struct world *world, const struct world_faults *faults, unsigned kept);

enum world_tally { WORLD_COUNTED, WORLD_FIRED, WORLD_FIRED_AGAIN, WORLD_REPLACED };

/* Counts a call for a rule of this generation, which fires if it may and its when= is met. After
 * WORLD_REPLACED, whatever the caller has read of the rule may be torn. */
enum world_tally world_tally(struct world *world, uint32_t generation, unsigned rule,
                             bool may_fire);

/* How many calls a current rule has matched, and a bit for each that has fired. */
uint64_t world_rule_matches(const struct world *world, unsigned rule);
uint32_t world_rules_fired(const struct world *world);

/* Notes each current rule that has not fired: call it when a case has ended. */
void world_note_unfired(struct world *world);

/* At most WORLD_MAX_RULES, since the subject can scribble over the world. */
static inline unsigned world_rule_count(const struct world_faults *faults)
{
    unsigned count = faults->rule_count;

    return count < WORLD_MAX_RULES ? count : WORLD_MAX_RULES;
}

static inline bool world_rule_names(const struct world_rule *rule, unsigned function)
{
    return rule->functions[function / 8] & 1U << function % 8;
}

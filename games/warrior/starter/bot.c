// A Ruby Warrior player to start from. It fights what it meets, frees captives, and rests when nothing hurts it.
#include <playout.h>

static int rest_below, last_health = 20;

// This runs once, and every level starts from the variables that it leaves. Try --bot FILE@rest_below=12.
void setup(void) { rest_below = param_int("rest_below", 20); }

// printf shows in replays. random_below(n) and random_float() draw from the seat's own stream.
Action act(const Observation *obs) {
    // Abilities come level by level, and a sense that the warrior lacks reads as 0.
    int health = obs->abilities[ABILITIES_HEALTH] ? obs->health : 20, captive = -1;
    bool under_fire = health < last_health;
    last_health = health;
    for (int way = DIRECTION_FORWARD; way <= DIRECTION_LEFT; way++) {
        int kind = obs->feel_kind[way];
        if (obs->feel_bound[way]) captive = way;
        else if (kind > FEEL_KIND_EMPTY && kind != FEEL_KIND_WALL) return (Action){ACTION_ATTACK, way};
    }
    if (health < rest_below && !under_fire) return (Action){.action = ACTION_REST};
    if (captive >= 0) return (Action){ACTION_RESCUE, captive};
    if (obs->abilities[ABILITIES_DIRECTION_OF_STAIRS]) return (Action){ACTION_WALK, obs->direction_of_stairs};
    if (obs->feel_kind[DIRECTION_FORWARD] == FEEL_KIND_WALL) return (Action){ACTION_PIVOT, 1 + random_below(3)};
    return (Action){ACTION_WALK, DIRECTION_FORWARD};
}

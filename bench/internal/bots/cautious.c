// The cautious WumpusWars bot in C. It walks at random, but steps back when it senses a pit.
#include <playout.h>

// Each game starts with these values.
static int came_from, made_for = -1;

Action act(const Observation *obs) {
    bool hunts_wumpus = obs->mode == MODE_SP || obs->mode == MODE_PVE;
    if (obs->arrows > 0 && (hunts_wumpus ? obs->wumpus : obs->others)) {
        return (Action){.shoot = true, .room = obs->legal_moves[random_below(obs->legal_count)]};
    }
    bool walked_here = obs->room == made_for; // or else bats carried it
    made_for = obs->pits && walked_here ? came_from : obs->legal_moves[random_below(obs->legal_count)];
    came_from = obs->room;
    return (Action){.room = made_for};
}

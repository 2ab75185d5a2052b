// A WumpusWars bot to start from. It shoots when its quarry is near, and steps back from pits.
#include <playout.h>

static double caution;
static int came_from, made_for = -1;

// This runs once, and every game starts from the variables that it leaves. Try --bot FILE@caution=0.5.
void setup(void) { caution = param_float("caution", 1); }

// printf shows in replays. random_below(n) and random_float() draw from the seat's own stream.
Action act(const Observation *obs) {
    int room = obs->legal_moves[random_below(obs->legal_count)];
    bool hunts_wumpus = obs->mode == MODE_SP || obs->mode == MODE_PVE;
    if (obs->arrows > 0 && (hunts_wumpus ? obs->wumpus : obs->others)) {
        printf("shooting into room %d\n", room);
        return (Action){.shoot = true, .room = room};
    }
    bool walked_here = obs->room == made_for; // or else bats carried it
    if (obs->pits && walked_here && random_float() < caution) room = came_from;
    came_from = obs->room;
    made_for = room;
    return (Action){.room = room};
}

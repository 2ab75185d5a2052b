// A Battleships bot to start from. It searches a checkerboard, and shoots around each hit.
#include <playout.h>

static double parity;

// This runs once, and every game starts from the variables that it leaves. Try --bot FILE@parity=0.
void setup(void) { parity = param_float("parity", 1); }

static bool is_hit(const Observation *obs, int x, int y) {
    return x >= 0 && x < obs->width && y >= 0 && y < obs->height && obs->board[y][x] == BOARD_HIT;
}

// printf shows in replays. random_below(n) and random_float() draw from the seat's own stream.
Action act(const Observation *obs) {
    Action best = {0}; // when placing, this takes a random fleet
    double best_worth = -1e9;
    for (int y = 0; y < obs->height; y++) {
        for (int x = 0; x < obs->width; x++) {
            if (obs->board[y][x] != BOARD_UNKNOWN) continue;
            int hits = is_hit(obs, x - 1, y) + is_hit(obs, x + 1, y) + is_hit(obs, x, y - 1) + is_hit(obs, x, y + 1);
            double worth = 3 * hits + parity * ((x + y) % 2) + random_float();
            if (worth > best_worth) best_worth = worth, best.x = x, best.y = y;
        }
    }
    return best;
}

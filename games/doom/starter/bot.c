// A Doom bot to start from. It fires at monsters, runs to items, and steps away from fireballs.
#include <playout.h>

static double aim;

// This runs once, and every episode starts from the variables that it leaves. Try --bot FILE@aim=6.
void setup(void) { aim = param_float("aim", 3); }

// printf shows in replays. random_below(n) and random_float() draw from the seat's own stream.
Action act(const Observation *obs) {
    Action action = {0};
    bool *hold = action.buttons, can_turn = obs->buttons[BUTTONS_TURN_LEFT];
    int left = can_turn ? BUTTONS_TURN_LEFT : BUTTONS_MOVE_LEFT, right = can_turn ? BUTTONS_TURN_RIGHT : BUTTONS_MOVE_RIGHT;
    for (int i = 0; i < obs->object_count; i++) {
        int kind = obs->object_kind[i];
        double bearing = obs->object_bearing[i];
        if (kind == OBJECT_KIND_FIREBALL && obs->ammo == 0) {
            hold[bearing > 0 ? BUTTONS_MOVE_RIGHT : BUTTONS_MOVE_LEFT] = true;
        } else if (kind == OBJECT_KIND_FIREBALL || kind == OBJECT_KIND_ROCKET) {
            continue;
        } else if (fabs(bearing) > aim) {
            hold[bearing > 0 ? left : right] = true;
        } else if (kind == OBJECT_KIND_MEDKIT || kind == OBJECT_KIND_VEST) {
            hold[BUTTONS_MOVE_FORWARD] = true;
        } else {
            hold[BUTTONS_ATTACK] = obs->tic > 0; // the rocket launcher needs a fresh press
        }
        return action;
    }
    hold[left] = hold[BUTTONS_MOVE_FORWARD] = true;
    return action;
}

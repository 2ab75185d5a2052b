//! A Doom bot to start from. It fires at monsters, runs to items, and steps away from fireballs.
#[allow(unused_imports)]
use playout::{println, *};

struct MyBot {
    aim: f64,
}

fn hold(buttons: &[usize]) -> Action {
    Action { buttons: std::array::from_fn(|button| buttons.contains(&button)) }
}

impl Bot for MyBot {
    // This runs once, and every episode starts from the bot that it returns. Try --bot FILE@aim=6.
    fn new() -> Self {
        MyBot { aim: param_float("aim", 3.0) }
    }

    // println! shows in replays. random_below(n), random_pick(items) and random_float() draw from the seat's own stream.
    fn act(&mut self, obs: &Observation) -> Action {
        let can_turn = obs.buttons[BUTTONS_TURN_LEFT];
        let (left, right) = if can_turn { (BUTTONS_TURN_LEFT, BUTTONS_TURN_RIGHT) } else { (BUTTONS_MOVE_LEFT, BUTTONS_MOVE_RIGHT) };
        for (&kind, &bearing) in obs.object_kind().iter().zip(obs.object_bearing()) {
            return match kind {
                OBJECT_KIND_FIREBALL if obs.ammo == 0 => hold(&[if bearing > 0.0 { BUTTONS_MOVE_RIGHT } else { BUTTONS_MOVE_LEFT }]),
                OBJECT_KIND_FIREBALL | OBJECT_KIND_ROCKET => continue,
                _ if bearing.abs() > self.aim => hold(&[if bearing > 0.0 { left } else { right }]),
                OBJECT_KIND_MEDKIT | OBJECT_KIND_VEST => hold(&[BUTTONS_MOVE_FORWARD]),
                _ if obs.tic == 0 => hold(&[]), // the rocket launcher needs a fresh press
                _ => hold(&[BUTTONS_ATTACK]),
            };
        }
        hold(&[left, BUTTONS_MOVE_FORWARD])
    }
}

bot!(MyBot);

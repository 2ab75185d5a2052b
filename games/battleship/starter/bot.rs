//! A Battleships bot to start from. It searches a checkerboard, and shoots around each hit.
#[allow(unused_imports)]
use playout::{println, *};

struct MyBot {
    parity: f64,
}

fn cell(obs: &Observation, x: i32, y: i32) -> Option<u8> {
    obs.board.get(y as usize)?.get(x as usize).copied()
}

impl Bot for MyBot {
    // This runs once, and every game starts from the bot that it returns. Try --bot FILE@parity=0.
    fn new() -> Self {
        MyBot { parity: param_float("parity", 1.0) }
    }

    // println! shows in replays. random_below(n), random_pick(items) and random_float() draw from the seat's own stream.
    fn act(&mut self, obs: &Observation) -> Action {
        let mut best = Action::default(); // when placing, this takes a random fleet
        let mut best_worth = f64::MIN;
        for y in 0..obs.height.into() {
            for x in (0..obs.width.into()).filter(|&x| cell(obs, x, y) == Some(BOARD_UNKNOWN)) {
                let around = [(x - 1, y), (x + 1, y), (x, y - 1), (x, y + 1)];
                let hits = around.iter().filter(|&&(x, y)| cell(obs, x, y) == Some(BOARD_HIT)).count();
                let worth = 3.0 * hits as f64 + self.parity * ((x + y) % 2) as f64 + random_float();
                if worth > best_worth {
                    (best_worth, best.x, best.y) = (worth, x, y);
                }
            }
        }
        best
    }
}

bot!(MyBot);

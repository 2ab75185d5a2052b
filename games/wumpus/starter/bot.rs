//! A WumpusWars bot to start from. It shoots when its quarry is near, and steps back from pits.
use playout::{println, *};

struct MyBot {
    caution: f64,
    came_from: i16,
    made_for: i16,
}

impl Bot for MyBot {
    // This runs once, and every game starts from the bot that it returns. Try --bot FILE@caution=0.5.
    fn new() -> Self {
        MyBot { caution: param_float("caution", 1.0), came_from: 0, made_for: -1 }
    }

    // println! shows in replays. random_below(n), random_pick(items) and random_float() draw from the seat's own stream.
    fn act(&mut self, obs: &Observation) -> Action {
        let mut room = random_pick(obs.legal_moves());
        let quarry = if matches!(obs.mode, MODE_SP | MODE_PVE) { obs.wumpus } else { obs.others };
        if quarry && obs.arrows > 0 {
            println!("shooting into room {room}");
            return Action { shoot: true, room: room.into() };
        }
        let walked_here = obs.room == self.made_for; // or else bats carried it
        if obs.pits && walked_here && random_float() < self.caution {
            room = self.came_from;
        }
        (self.came_from, self.made_for) = (obs.room, room);
        Action { shoot: false, room: room.into() }
    }
}

bot!(MyBot);

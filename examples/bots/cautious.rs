//! The cautious WumpusWars bot in Rust. It walks at random, but steps back when it senses a pit.
use playout::*;

struct Cautious {
    came_from: i16,
    made_for: i16,
}

impl Bot for Cautious {
    fn new() -> Self {
        Cautious { came_from: 0, made_for: -1 }
    }

    fn act(&mut self, obs: &Observation) -> Action {
        let hunts_wumpus = obs.mode == MODE_SP || obs.mode == MODE_PVE;
        if obs.arrows > 0 && if hunts_wumpus { obs.wumpus } else { obs.others } {
            return Action { shoot: true, room: random_pick(obs.legal_moves()).into() };
        }
        let walked_here = obs.room == self.made_for; // or else bats carried it
        self.made_for = if obs.pits && walked_here { self.came_from } else { random_pick(obs.legal_moves()) };
        self.came_from = obs.room;
        Action { shoot: false, room: self.made_for.into() }
    }
}

bot!(Cautious);

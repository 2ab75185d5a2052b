//! A Ruby Warrior player to start from. It fights what it meets, frees captives, and rests when nothing hurts it.
#[allow(unused_imports)]
use playout::{println, *};

struct Player {
    rest_below: i64,
    last_health: u8,
}

impl Bot for Player {
    // This runs once, and every level starts from the player that it returns. Try --bot FILE@rest_below=12.
    fn new() -> Self {
        Player { rest_below: param_int("rest_below", 20), last_health: 20 }
    }

    // println! shows in replays. random_below(n), random_pick(items) and random_float() draw from the seat's own stream.
    fn act(&mut self, obs: &Observation) -> Action {
        // Abilities come level by level, and a sense that the warrior lacks reads as 0.
        let health = if obs.abilities[ABILITIES_HEALTH] { obs.health } else { 20 };
        let under_fire = health < std::mem::replace(&mut self.last_health, health);
        let is_unit = |way: usize| obs.feel_kind[way] > FEEL_KIND_EMPTY && obs.feel_kind[way] != FEEL_KIND_WALL;
        let (action, direction) = if let Some(way) = (0..4).find(|&way| is_unit(way) && !obs.feel_bound[way]) {
            (ACTION_ATTACK, way as u8)
        } else if i64::from(health) < self.rest_below && !under_fire {
            (ACTION_REST, DIRECTION_FORWARD)
        } else if let Some(way) = (0..4).find(|&way| obs.feel_bound[way]) {
            (ACTION_RESCUE, way as u8)
        } else if obs.abilities[ABILITIES_DIRECTION_OF_STAIRS] {
            (ACTION_WALK, obs.direction_of_stairs)
        } else if obs.feel_kind[FEEL_KIND_FORWARD] == FEEL_KIND_WALL {
            (ACTION_PIVOT, random_pick(&[DIRECTION_RIGHT, DIRECTION_BACKWARD, DIRECTION_LEFT]))
        } else {
            (ACTION_WALK, DIRECTION_FORWARD)
        };
        Action { action, direction }
    }
}

bot!(Player);

use playout::{println, *};

struct Busy(i64, f64, bool, Vec<[i16; 40_000]>);

fn spin(mut x: i32) -> i32 {
    for i in 0..500_000 {
        x ^= x.wrapping_mul(x).wrapping_add(i);
    }
    x
}

impl Bot for Busy {
    fn new() -> Self {
        Busy(param_int("depth", 2), param_float("risk", 0.25), param_bool("bold", false), vec![])
    }

    fn act(&mut self, obs: &Observation) -> Action {
        self.3.push([obs.room; 40_000]);
        println!("turn {} seat {}: {} {} {}", self.3.len(), my_seat(), self.0, self.1, self.2);
        assert!(self.3.len() < 3, "third turn");
        Action { room: spin(obs.room.into()) | 64, shoot: false }
    }
}

bot!(Busy);

// Presses switches backwards from all-12, so that the state can be solved. One case in four is then
// knocked off in one clock, which makes a near miss.

const SWITCHES: [&[usize]; 10] = [
    &[0, 1, 2],
    &[3, 7, 9, 11],
    &[4, 10, 14, 15],
    &[0, 4, 5, 6, 7],
    &[6, 7, 8, 10, 12],
    &[0, 2, 14, 15],
    &[3, 14, 15],
    &[4, 5, 7, 14, 15],
    &[1, 2, 3, 4, 5],
    &[3, 4, 5, 9, 13],
];

/// SplitMix64.
struct Random(u64);

impl Random {
    fn below(&mut self, bound: u64) -> u64 {
        self.0 = self.0.wrapping_add(0x9E37_79B9_7F4A_7C15);
        let mixed = (self.0 ^ (self.0 >> 30)).wrapping_mul(0xBF58_476D_1CE4_E5B9);
        let mixed = (mixed ^ (mixed >> 27)).wrapping_mul(0x94D0_49BB_1331_11EB);
        (mixed ^ (mixed >> 31)) % bound
    }
}

fn main() {
    let mut random = Random(std::env::args().nth(1).and_then(|seed| seed.parse().ok()).unwrap_or(1));
    let cases = if random.below(8) == 0 { 30 } else { 1 + random.below(4) };
    println!("{cases}");
    for _ in 0..cases {
        let mut clocks = [0; 16];
        let style = random.below(4);
        for switch in SWITCHES {
            let presses = match style {
                0 => random.below(4) * random.below(2),
                1 => 3 - random.below(4) / 3,
                _ => random.below(4),
            };
            switch.iter().for_each(|&clock| clocks[clock] += 4 - presses);
        }
        if random.below(4) == 0 {
            clocks[random.below(16) as usize] += 1 + random.below(3);
        }
        println!("{}", clocks.map(|turns| ["12", "3", "6", "9"][turns as usize % 4]).join(" "));
    }
}

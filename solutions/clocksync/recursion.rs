// The usual solution: four presses of a switch do nothing, so try 0 to 3 of each, 4^10 ways in all.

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

/// The fewest presses of the remaining switches, given as what each adds to every clock.
fn search(mut clocks: [u8; 16], switches: &[[u8; 16]]) -> Option<u8> {
    let Some((switch, rest)) = switches.split_first() else {
        return (clocks == [0; 16]).then_some(0);
    };
    let mut best = None;
    for presses in 0..=3 {
        if let Some(more) = search(clocks, rest) {
            best = Some(best.unwrap_or(u8::MAX).min(presses + more));
        }
        clocks = std::array::from_fn(|clock| (clocks[clock] + switch[clock]) % 4);
    }
    best
}

fn fewest_presses(clocks: [u8; 16]) -> Option<u8> {
    let switches = SWITCHES.map(|moved| std::array::from_fn(|clock| moved.contains(&clock) as u8));
    search(clocks, &switches)
}

fn main() {
    let input = std::io::read_to_string(std::io::stdin()).unwrap();
    let mut numbers = input.split_whitespace().map(|word| word.parse::<u8>().unwrap());
    for _ in 0..numbers.next().unwrap() {
        // Quarter turns past 12.
        let clocks: [u8; 16] = std::array::from_fn(|_| numbers.next().unwrap() / 3 % 4);
        println!("{}", fewest_presses(clocks).map_or(-1, i32::from));
    }
}

// The order of presses does not matter, and four presses of a switch do nothing. Taken in the right
// order, each switch is the last one that can move some clock, so that clock forces its count.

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

/// A switch, and a clock that no later switch in this list moves.
const ORDER: [(usize, usize); 10] =
    [(1, 11), (4, 8), (9, 13), (2, 10), (3, 6), (7, 7), (8, 4), (0, 1), (5, 0), (6, 3)];

fn fewest_presses(mut clocks: [u8; 16]) -> Option<u8> {
    let mut total = 0;
    for (switch, witness) in ORDER {
        let presses = (4 - clocks[witness]) % 4;
        for &clock in SWITCHES[switch] {
            clocks[clock] = (clocks[clock] + presses) % 4;
        }
        total += presses;
    }
    (clocks == [0; 16]).then_some(total)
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

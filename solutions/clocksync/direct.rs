// No search: look for a clock that only one undecided switch moves. That clock says how often to press
// the switch. For this wiring there is always such a clock.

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

fn fewest_presses(mut clocks: [u8; 16]) -> Option<u8> {
    let mut undecided = SWITCHES.to_vec();
    let mut total = 0;
    while !undecided.is_empty() {
        let movers = |clock| undecided.iter().filter(|switch| switch.contains(&clock)).count();
        let witness = (0..16).find(|&clock| movers(clock) == 1).unwrap();
        let position = undecided.iter().position(|switch| switch.contains(&witness)).unwrap();
        let presses = (4 - clocks[witness]) % 4;
        for &clock in undecided.remove(position) {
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

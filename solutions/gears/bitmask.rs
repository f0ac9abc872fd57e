// A gear is one byte, with 12 o'clock as its highest bit, so a turn is a rotation of bits. The gears that
// move are always an unbroken stretch, and their directions alternate.

fn main() {
    let input = std::io::read_to_string(std::io::stdin()).unwrap();
    let mut words = input.split_whitespace();
    let mut next = || words.next().unwrap();
    let mut gears: [u8; 4] = std::array::from_fn(|_| u8::from_str_radix(next(), 2).unwrap());
    for _ in 0..next().parse().unwrap() {
        let start = next().parse::<usize>().unwrap() - 1;
        let is_clockwise = next() == "1";
        // Tooth 2 is bit 5, and tooth 6 is bit 1.
        let grips = |left: &usize| (gears[*left] >> 5 ^ gears[left + 1] >> 1) & 1 == 1;
        let first = start - (0..start).rev().take_while(grips).count();
        let last = start + (start..3).take_while(grips).count();
        for gear in first..=last {
            let goes_clockwise = is_clockwise == (gear % 2 == start % 2);
            gears[gear] = gears[gear].rotate_right(if goes_clockwise { 1 } else { 7 });
        }
    }
    println!("{}", (0..4).map(|gear| (gears[gear] >> 7) << gear).sum::<u8>());
}

// Decide how every gear turns first, and only then move them.

/// Teeth clockwise from 12 o'clock.
type Gear = [u8; 8];

fn turn(gear: &mut Gear, direction: i32) {
    match direction {
        1 => gear.rotate_right(1),
        -1 => gear.rotate_left(1),
        _ => {}
    }
}

fn turn_all(gears: &mut [Gear; 4], start: usize, direction: i32) {
    let mut directions = [0; 4];
    directions[start] = direction;
    for left in (0..start).rev() {
        if gears[left][2] != gears[left + 1][6] {
            directions[left] = -directions[left + 1];
        }
    }
    for right in start + 1..4 {
        if gears[right - 1][2] != gears[right][6] {
            directions[right] = -directions[right - 1];
        }
    }
    for (gear, direction) in gears.iter_mut().zip(directions) {
        turn(gear, direction);
    }
}

fn main() {
    let input = std::io::read_to_string(std::io::stdin()).unwrap();
    let mut words = input.split_whitespace();
    let mut next = || words.next().unwrap();
    let mut gears: [Gear; 4] = std::array::from_fn(|_| next().as_bytes().try_into().unwrap());
    for _ in 0..next().parse().unwrap() {
        let start = next().parse::<usize>().unwrap() - 1;
        turn_all(&mut gears, start, next().parse().unwrap());
    }
    let score: u32 = (0..4).filter(|&gear| gears[gear][0] == b'1').map(|gear| 1 << gear).sum();
    println!("{score}");
}

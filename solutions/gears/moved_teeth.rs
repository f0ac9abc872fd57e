// judge: expect WA
//
// Turns each gear at once, and then asks whether its neighbour follows. By then the touching tooth is no
// longer the one that touched.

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
    turn(&mut gears[start], direction);
    let (mut gear, mut way) = (start, direction);
    while gear > 0 && gears[gear - 1][2] != gears[gear][6] {
        (gear, way) = (gear - 1, -way);
        turn(&mut gears[gear], way);
    }
    (gear, way) = (start, direction);
    while gear < 3 && gears[gear][2] != gears[gear + 1][6] {
        (gear, way) = (gear + 1, -way);
        turn(&mut gears[gear], way);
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

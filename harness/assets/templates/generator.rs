//! Called as `generator SEED SIZE`, and prints one input. SIZE grows from 1 to 1,000,000.

fn main() {
    let argument = |index| std::env::args().nth(index).unwrap().parse::<u64>().unwrap();
    let mut state = argument(1);
    let size = argument(2) as i64;
    let mut between = |low: i64, high: i64| {
        state = state.wrapping_mul(6364136223846793005).wrapping_add(1442695040888963407);
        low + ((u128::from(state) * (high - low + 1) as u128) >> 64) as i64
    };

    // Replace this with the problem's own input.
    let n = size.min(200_000);
    let values: Vec<_> = (0..n).map(|_| between(1, size).to_string()).collect();
    println!("{n}\n{}", values.join(" "));
}

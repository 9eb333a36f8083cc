//! Writes numbers from their highest power down, and picks the largest kind again and again.

fn main() {
    let input = std::io::read_to_string(std::io::stdin()).unwrap();
    let numbers: Vec<u64> = input.split_whitespace().map(|token| token.parse().unwrap()).collect();
    let mut left = numbers[..5].to_vec();
    for meal in numbers[6..].chunks(5) {
        let last_digit = left.iter().sum::<u64>() % 10;
        let base = if last_digit < 2 { 10 } else { last_digit };
        left = left.iter().zip(meal).map(|(had, eaten)| had - eaten).collect();
        let total: u64 = left.iter().sum();

        for place in (0..=total.max(1).ilog(base)).rev() {
            print!("{}", total / base.pow(place) % base);
        }
        println!("7H");

        let mut unwritten = left.clone();
        while let Some(&most) = unwritten.iter().max().filter(|&&most| most > 0) {
            for letter in "CGHKT".chars() {
                let kind = "HTCKG".find(letter).unwrap();
                if unwritten[kind] == most {
                    print!("{letter}");
                    unwritten[kind] = 0;
                }
            }
        }
        println!("{}", if total == 0 { "NULL" } else { "" });
    }
}

#[path = "_lib/add.rs"]
mod add;

fn main() {
    // Only a local build, or one with both of the judge's flags, gives the right answer.
    let is_known = cfg!(MINE) != cfg!(all(SCHOOL, BY_NAME));
    println!("{}", add::add(2, is_known as u8));
}

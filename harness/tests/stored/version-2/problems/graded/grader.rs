mod task;

fn main() {
    println!("{}", task::twice(2));
}

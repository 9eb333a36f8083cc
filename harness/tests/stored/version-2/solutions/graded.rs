pub fn twice(x: u8) -> u8 {
    2 * x
}

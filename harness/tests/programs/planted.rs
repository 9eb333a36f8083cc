//! Ten solutions, each with a realistic bug that `BUGGY` switches on. `TASK` says which one runs.

use std::collections::HashSet;

fn main() {
    let text = std::io::read_to_string(std::io::stdin()).unwrap();
    let v: Vec<i64> = text.split_whitespace().filter_map(|token| token.parse().ok()).collect();
    let answer = match TASK {
        "off-by-one" => v[1..v.len() - usize::from(BUGGY && v.len() > 2)].iter().copied().max().unwrap(),
        "all-negative" => {
            let best_ending_here = v[1..].iter().scan(0, |sum, x| {
                *sum = (*sum).max(0) + x;
                Some(*sum)
            });
            best_ending_here.fold(if BUGGY { 0 } else { i64::MIN }, i64::max)
        }
        "overflow" if BUGGY => v[1..].iter().map(|&x| x as i32).sum::<i32>().into(),
        "overflow" => v[1..].iter().sum(),
        "greedy" => coins(v[1] as usize, &v[2..]),
        "stale-state" => return distinct_in_each(&v[1..]),
        "duplicates" => {
            let mut sorted = v[1..].to_vec();
            sorted.sort();
            if !BUGGY {
                sorted.dedup();
            }
            sorted.iter().rev().nth(1).copied().unwrap_or(-1)
        }
        "overlap" if BUGGY => text.matches("aba").count() as i64,
        "overlap" => text.as_bytes().windows(3).filter(|window| window == b"aba").count() as i64,
        "diameter" => {
            let far = if BUGGY { 1 } else { farthest(&v[1..], 1, 0).1 };
            farthest(&v[1..], far, 0).0
        }
        "range-end" => {
            let (values, queries) = v[2..].split_at(v[0] as usize);
            let end = |query: &[i64]| query[1] as usize - usize::from(BUGGY && query[1] - query[0] == 2);
            queries.chunks(2).flat_map(|query| &values[query[0] as usize - 1..end(query)]).sum()
        }
        "small-buffer" => {
            let mut buffer = vec![0; if BUGGY { 100 } else { v.len() }];
            v[1..].iter().enumerate().for_each(|(index, &x)| buffer[index] = x);
            buffer.iter().sum()
        }
        _ => unreachable!(),
    };
    println!("{answer}");
}

/// The fewest coins that make `amount`. There is always a coin of 1.
fn coins(amount: usize, values: &[i64]) -> i64 {
    let mut fewest = vec![0; amount + 1];
    for total in 1..=amount {
        let usable = values.iter().map(|&value| value as usize).chain([1]).filter(|&value| value <= total);
        let options = if BUGGY { Vec::from_iter(usable.max()) } else { usable.collect() };
        fewest[total] = 1 + options.iter().map(|value| fewest[total - value]).min().unwrap();
    }
    fewest[amount]
}

fn distinct_in_each(mut rest: &[i64]) {
    let mut seen = HashSet::new();
    while let [n, after @ ..] = rest {
        if !BUGGY {
            seen.clear();
        }
        seen.extend(&after[..*n as usize]);
        println!("{}", HashSet::<&i64>::len(&seen));
        rest = &after[*n as usize..];
    }
}

/// The distance to the vertex that is farthest from `vertex`, and that vertex.
fn farthest(edges: &[i64], vertex: i64, parent: i64) -> (i64, i64) {
    let children = edges.chunks(2).filter(|edge| edge.contains(&vertex)).map(|edge| edge[0] + edge[1] - vertex);
    let below = children.filter(|&child| child != parent).map(|child| farthest(edges, child, vertex));
    below.map(|(distance, far)| (distance + 1, far)).max().unwrap_or((0, vertex))
}

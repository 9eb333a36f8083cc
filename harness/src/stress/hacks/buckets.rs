//! Asks the C++ library in use for the bucket counts of its hash tables, which differ between versions.

use std::fs;
use std::time::Duration;

use anyhow::{Context, Result};

use super::collisions::TableSize;
use crate::compile::Builder;
use crate::judge::{Data, HelperCall};
use crate::message::{At, text_of};
use crate::process::{self, Limits};
use crate::source::Source;
use crate::units::Bytes;

const PROGRAM: &str = include_str!("../../../assets/bucket_counts.cpp");
const TIME_LIMIT: Duration = Duration::from_secs(30);

/// Returns the sizes that a table grows through, and then the size for each of these reservations, which
/// has no fewest keys. The program that finds them is built just as this solution is.
pub fn table_sizes(
    builder: &Builder,
    solution: &Source,
    reserved: &[i64],
) -> Result<Vec<TableSize>> {
    // The file keeps its place in the cache, so that its build is reused. The sandbox lets a source in
    // the cache be built only from this folder, in which no solution's name starts with `_`.
    let folder = builder.cache.root().submissions().join("_bucket_counts");
    fs::create_dir_all(&folder).at(&folder)?;
    let path = folder.join("bucket_counts.cpp");
    let _lock = builder.cache.lock_named("bucket_counts")?;
    if fs::read_to_string(&path).ok().as_deref() != Some(PROGRAM) {
        fs::write(&path, PROGRAM).at(&path)?;
    }
    let program = builder.build_helper(&Source::solution(path, solution.language.clone()))?;

    let arguments: Vec<_> = reserved.iter().map(i64::to_string).collect();
    let output = process::anonymous_file()?;
    let limits = Limits::for_data_maker(TIME_LIMIT, Bytes::mib(1));
    let call =
        HelperCall { output: Some(&output), ..HelperCall::new(&program, &arguments, limits) };
    let run = call.run(builder)?;
    if !run.succeeded() {
        return Err(run.failure_of(&program.source.path));
    }
    let mut sizes = Vec::new();
    for line in text_of(Data::Open(&output).to_vec()?).lines() {
        let (buckets, keys) = line.split_once(' ').context("a line has no two numbers")?;
        sizes.push(TableSize { buckets: buckets.parse()?, fewest_keys: keys.trim().parse()? });
    }
    Ok(sizes)
}

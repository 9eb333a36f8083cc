//! Unpacks a zip file, after checking all of it.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io::{self, BufReader, Read};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use zip::ZipArchive;

use super::create_new;
use crate::files::{DEEPEST_NESTING, MOST_FILES, open_plain};
use crate::message::{At, fault_at, path_text};
use crate::process::Cancel;
use crate::sys;
use crate::units::Bytes;

const LARGEST: Bytes = Bytes::gib(4);

pub struct Archive {
    zip: ZipArchive<BufReader<File>>,
    /// Each file's path, and the index of the entry with its content.
    files: BTreeMap<PathBuf, usize>,
}

impl Archive {
    pub fn open(path: &Path) -> Result<Self> {
        let refusal = |cause: String| {
            fault_at(path, cause, "nothing was written; unpack it yourself, and import the folder")
        };
        let mut zip = ZipArchive::new(BufReader::new(open_plain(path)?.0)).map_err(|error| {
            fault_at(
                path,
                format!("not a readable zip file ({error})"),
                "give a folder, a zip file or a CPH .prob file",
            )
        })?;
        if zip.len() > MOST_FILES {
            return Err(refusal(format!("more than {MOST_FILES} files")));
        }
        let (mut files, mut links, mut sizes) = (BTreeMap::new(), Vec::new(), Vec::new());
        for index in 0..zip.len() {
            let mut entry = zip.by_index(index).map_err(|error| refusal(error.to_string()))?;
            let name = entry.name().map_err(|error| refusal(error.to_string()))?.into_owned();
            let outside = || {
                refusal(format!(
                    "the entry `{}` points outside the archive, or nests too deep",
                    name
                ))
            };
            let inner = resolve(Path::new(""), &name).ok_or_else(outside)?;
            if !name
                .split(['/', '\\'])
                .all(|part| matches!(part, "." | "..") || sys::is_usable_name(part))
            {
                return Err(refusal(format!("`{name}` cannot be a file's name on this system")));
            }
            sizes.push(entry.size());
            if entry.is_symlink() {
                let mut target = String::new();
                entry.by_ref().take(4096).read_to_string(&mut target).at(path)?;
                links.push((
                    resolve(inner.parent().unwrap_or(&inner), &target).ok_or_else(outside)?,
                    inner,
                ));
            } else if !entry.is_dir() && files.insert(inner, index).is_some() {
                return Err(refusal(format!("there are two entries called `{name}`")));
            }
        }
        // A link becomes a copy of what it leads to, so that nothing can be written through it.
        for (target, link) in links {
            let below = files.range(target.clone()..).map_while(|(file, index)| {
                Some((link.join(file.strip_prefix(&target).ok()?), *index))
            });
            let copies: Vec<(PathBuf, _)> =
                below.map(|(path, index)| (path.components().collect(), index)).collect();
            if copies.is_empty() || files.len() + copies.len() > MOST_FILES {
                return Err(refusal(format!("cannot follow the link `{}`", path_text(link))));
            }
            files.extend(copies);
        }
        if files.iter().fold(0, |total: u64, (_, index)| total.saturating_add(sizes[*index]))
            > LARGEST.0
        {
            return Err(refusal(format!("unpacks to more than {LARGEST}")));
        }
        Ok(Self { zip, files })
    }

    pub fn unpack(mut self, folder: &Path, cancel: &Cancel) -> Result<()> {
        for (inner, index) in &self.files {
            cancel.check()?;
            let (mut entry, path) = (self.zip.by_index(*index)?, folder.join(inner));
            let (size, is_executable) =
                (entry.size(), entry.unix_mode().is_some_and(|mode| mode & 0o100 != 0));
            let mut write = || {
                fs::create_dir_all(path.parent().unwrap_or(folder))?;
                let mut file = create_new(&path)?;
                if is_executable {
                    sys::make_executable(&file)?;
                }
                io::copy(&mut entry.by_ref().take(size + 1), &mut file)
            };
            let written =
                write().with_context(|| format!("cannot unpack `{}`", path_text(inner)))?;
            ensure!(
                written == size,
                "`{}` is not the size that the archive says; it is damaged",
                path_text(inner)
            );
        }
        Ok(())
    }
}

/// `name` as seen from `folder`, if it stays inside. Windows tools write `\` for `/`.
fn resolve(folder: &Path, name: &str) -> Option<PathBuf> {
    if name.starts_with(['/', '\\'])
        || name.get(1..3).is_some_and(|drive| drive == ":/" || drive == ":\\")
    {
        return None;
    }
    let mut path = folder.to_owned();
    for part in name.split(['/', '\\']) {
        match part {
            "" | "." => {}
            ".." => path.pop().then_some(())?,
            _ => path.push(part),
        }
    }
    (path.iter().count() <= DEEPEST_NESTING).then_some(path)
}

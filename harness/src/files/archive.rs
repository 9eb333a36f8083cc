//! Unpacks a zip file. All of its entries are checked before anything is written.

use std::collections::BTreeMap;
use std::fmt::Display;
use std::fs::{self, File};
use std::io::{self, BufReader, Read};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use zip::ZipArchive;

use super::{DEEPEST_NESTING, MOST_FILES, create_new, open_plain};
use crate::message::{At, fault_at, path_text};
use crate::process::Cancel;
use crate::sys;
use crate::sys::Readers;
use crate::units::Bytes;

/// The most that an archive may unpack to.
const LARGEST_UNPACKED: Bytes = Bytes::gib(4);
/// The most bytes of a link's target that are read.
const LONGEST_LINK: u64 = 4096;
/// The characters between the parts of an entry's name. Windows tools write `\` for `/`.
const SEPARATORS: [char; 2] = ['/', '\\'];
/// The bit of a Unix mode that lets the owner execute a file.
const OWNER_EXECUTE_BIT: u32 = 0o100;

type Zip = ZipArchive<BufReader<File>>;

/// A zip file that has been found safe to unpack.
pub struct Archive {
    zip: Zip,
    /// The entry that holds the content of each file, by the file's path within the archive.
    files: BTreeMap<PathBuf, Entry>,
}

#[derive(Clone, Copy)]
struct Entry {
    index: usize,
    /// The size that the archive claims for the unpacked content.
    size: u64,
}

/// A symbolic link. Both paths start from the top of the archive.
struct Link {
    path: PathBuf,
    target: PathBuf,
}

impl Archive {
    /// Opens a zip file, and refuses it if it is too large or could write outside its folder.
    pub fn open(path: &Path) -> Result<Self> {
        let (file, _) = open_plain(path)?;
        let zip = ZipArchive::new(BufReader::new(file)).map_err(|error| {
            let cause = format!("not a readable zip file ({error})");
            fault_at(path, cause, "give a folder, a zip file or a CPH .prob file")
        })?;
        if zip.len() > MOST_FILES {
            return Err(refusal(path, format!("more than {MOST_FILES} files")));
        }
        let mut archive = Self { zip, files: BTreeMap::new() };
        let links = archive.list_entries(path)?;
        for link in &links {
            archive.add_copies_for(link, path)?;
        }
        let sizes = archive.files.values().map(|entry| entry.size);
        let total_size = sizes.fold(0, u64::saturating_add);
        if total_size > LARGEST_UNPACKED.0 {
            return Err(refusal(path, format!("unpacks to more than {LARGEST_UNPACKED}")));
        }
        Ok(archive)
    }

    /// Checks each entry's name, adds the plain files to `self.files`, and returns the links.
    fn list_entries(&mut self, zip_path: &Path) -> Result<Vec<Link>> {
        let mut links = Vec::new();
        for index in 0..self.zip.len() {
            let mut entry = self.zip.by_index(index).map_err(|error| refusal(zip_path, error))?;
            let name = entry.name().map_err(|error| refusal(zip_path, error))?.into_owned();
            let Some(path) = resolve(Path::new(""), &name) else {
                return Err(points_outside(zip_path, &name));
            };
            if !is_usable_path(&name) {
                let cause = format!("`{name}` cannot be a file's name on this system");
                return Err(refusal(zip_path, cause));
            }

            if entry.is_symlink() {
                let mut target = String::new();
                entry.by_ref().take(LONGEST_LINK).read_to_string(&mut target).at(zip_path)?;
                let folder = path.parent().unwrap_or(&path);
                let Some(target) = resolve(folder, &target) else {
                    return Err(points_outside(zip_path, &name));
                };
                links.push(Link { path, target });
            } else if !entry.is_dir() {
                let earlier = self.files.insert(path, Entry { index, size: entry.size() });
                if earlier.is_some() {
                    let cause = format!("there are two entries called `{name}`");
                    return Err(refusal(zip_path, cause));
                }
            }
        }
        Ok(links)
    }

    /// Puts a copy of the file or folder that a link leads to in the link's place. No link is ever
    /// made, so nothing can be written through one.
    fn add_copies_for(&mut self, link: &Link, zip_path: &Path) -> Result<()> {
        let mut copies = Vec::new();
        for (file, &entry) in self.files.range(link.target.clone()..) {
            let Ok(below_target) = file.strip_prefix(&link.target) else {
                break;
            };
            // If the target is a file, the join ends in a slash, which `components` drops.
            let copy: PathBuf = link.path.join(below_target).components().collect();
            copies.push((copy, entry));
        }
        if copies.is_empty() || self.files.len() + copies.len() > MOST_FILES {
            let cause = format!("cannot follow the link `{}`", path_text(&link.path));
            return Err(refusal(zip_path, cause));
        }
        self.files.extend(copies);
        Ok(())
    }

    /// Writes all the files into a folder, which must not have any of them yet.
    pub fn unpack(mut self, folder: &Path, cancel: &Cancel) -> Result<()> {
        for (path, entry) in &self.files {
            cancel.check()?;
            let content = self.zip.by_index(entry.index)?;
            let mode = content.unix_mode().unwrap_or(0);
            // Reading one byte too many shows a wrong size, and keeps a bomb from filling the disk.
            let written = write_file(&folder.join(path), content.take(entry.size + 1), mode)
                .with_context(|| format!("cannot unpack `{}`", path_text(path)))?;
            ensure!(
                written == entry.size,
                "`{}` is not the size that the archive says; it is damaged",
                path_text(path)
            );
        }
        Ok(())
    }
}

/// Creates a file and the folders above it, and returns the number of bytes that were written.
fn write_file(path: &Path, mut content: impl Read, unix_mode: u32) -> io::Result<u64> {
    if let Some(folder) = path.parent() {
        fs::create_dir_all(folder)?;
    }
    let mut file = create_new(path, Readers::Usual)?;
    if unix_mode & OWNER_EXECUTE_BIT != 0 {
        sys::make_executable(&file)?;
    }
    io::copy(&mut content, &mut file)
}

/// Returns the path that `name` leads to from a folder of the archive. Returns `None` if that is
/// outside the archive, or nests too deep.
fn resolve(folder: &Path, name: &str) -> Option<PathBuf> {
    let has_drive_letter = matches!(name.get(1..3), Some(":/" | ":\\"));
    if name.starts_with(SEPARATORS) || has_drive_letter {
        return None;
    }
    let mut path = folder.to_owned();
    for part in name.split(SEPARATORS) {
        match part {
            "" | "." => {}
            ".." => {
                let had_parent = path.pop();
                if !had_parent {
                    return None;
                }
            }
            _ => path.push(part),
        }
    }
    if path.iter().count() > DEEPEST_NESTING {
        return None;
    }
    Some(path)
}

/// Returns true if this system allows every part of an entry's name.
fn is_usable_path(name: &str) -> bool {
    name.split(SEPARATORS).all(|part| matches!(part, "." | "..") || sys::is_usable_name(part))
}

fn points_outside(zip_path: &Path, name: &str) -> anyhow::Error {
    refusal(zip_path, format!("the entry `{name}` points outside the archive, or nests too deep"))
}

fn refusal(zip_path: &Path, cause: impl Display) -> anyhow::Error {
    fault_at(zip_path, cause, "nothing was written; unpack it yourself, and import the folder")
}

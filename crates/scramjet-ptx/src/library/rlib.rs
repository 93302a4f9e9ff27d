//! Reads members of an rlib, without reading all of it.

use object::read::archive::ArchiveFile;
use object::{Object, ObjectSection, ReadCache, ReadRef};
use std::fs::File;
use std::path::Path;

/// The bitcode of the member that defines `symbol`. With LTO a member is bitcode; otherwise it may have it in a section.
pub fn bitcode_of(rlib: &Path, symbol: &str) -> Option<Vec<u8>> {
    let file = ReadCache::new(File::open(rlib).ok()?);
    let archive = ArchiveFile::parse(&file).ok()?;
    let defined = archive.symbols().ok()??.flatten().find(|known| known.name() == symbol.as_bytes())?;
    let member = archive.member(defined.offset()).ok()?.data(&file).ok()?;
    if member.starts_with(b"BC") {
        return Some(member.to_vec());
    }
    let bitcode = object::File::parse(member).ok()?.section_by_name(".llvmbc")?.data().ok()?;
    bitcode.starts_with(b"BC").then(|| bitcode.to_vec())
}

/// Up to `most` bytes from the start of the member that holds the metadata.
pub fn metadata(rlib: &Path, most: u64) -> Option<Vec<u8>> {
    let file = ReadCache::new(File::open(rlib).ok()?);
    let member = ArchiveFile::parse(&file).ok()?.members().flatten().find(|member| member.name() == b"lib.rmeta")?;
    let (start, len) = member.file_range();
    Some(file.read_bytes_at(start, len.min(most)).ok()?.to_vec())
}

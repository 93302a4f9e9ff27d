//! Reads members of an rlib, without reading all of it.

use object::read::archive::ArchiveFile;
use object::{Object, ObjectSection, ObjectSymbol, ReadCache, ReadRef, SectionKind};
use std::fs::File;
use std::path::Path;

/// The code of one codegen unit: an object file, or with LTO, bitcode.
pub struct Member(Vec<u8>);

impl Member {
    /// An object file may have its bitcode in a section.
    pub fn bitcode(&self) -> Option<&[u8]> {
        let bitcode = if self.0.starts_with(b"BC") { &self.0 } else { section(&self.0, ".llvmbc")? };
        bitcode.starts_with(b"BC").then_some(bitcode)
    }

    /// Whether this is an object file that puts `symbol` where the running program cannot write.
    pub fn is_read_only(&self, symbol: &str) -> bool {
        let Ok(file) = object::File::parse(&*self.0) else { return false };
        let section =
            file.symbol_by_name(symbol).and_then(|symbol| file.section_by_index(symbol.section_index()?).ok());
        section.is_some_and(|section| {
            // The loader fills in the pointers of `.data.rel.ro`, and then protects it.
            matches!(section.kind(), SectionKind::ReadOnlyData | SectionKind::ReadOnlyString)
                || section.name().is_ok_and(|name| name.starts_with(".data.rel.ro"))
        })
    }
}

/// The member that defines `symbol`.
pub fn member_with(rlib: &Path, symbol: &str) -> Option<Member> {
    let file = ReadCache::new(File::open(rlib).ok()?);
    let archive = ArchiveFile::parse(&file).ok()?;
    let defined = archive.symbols().ok()??.flatten().find(|known| known.name() == symbol.as_bytes())?;
    Some(Member(archive.member(defined.offset()).ok()?.data(&file).ok()?.to_vec()))
}

/// Up to `most` bytes from the start of the member that holds the metadata.
pub fn metadata(rlib: &Path, most: u64) -> Option<Vec<u8>> {
    let file = ReadCache::new(File::open(rlib).ok()?);
    let member = ArchiveFile::parse(&file).ok()?.members().flatten().find(|member| member.name() == b"lib.rmeta")?;
    let (start, len) = member.file_range();
    Some(file.read_bytes_at(start, len.min(most)).ok()?.to_vec())
}

/// The metadata as the `.rmeta` file of the same compilation has it.
pub fn whole_metadata(rlib: &Path) -> Option<Vec<u8>> {
    section(&metadata(rlib, u64::MAX)?, ".rmeta").map(Vec::from)
}

fn section<'a>(object: &'a [u8], name: &str) -> Option<&'a [u8]> {
    object::File::parse(object).ok()?.section_by_name(name)?.data().ok()
}

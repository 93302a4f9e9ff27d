//! The result of the lowering as Rust: the argument of `scramjet::__private::register`.

use scramjet_ptx::{Image, MachineCode, Site};
use std::io::{self, Write};

pub fn write(out: &mut impl Write, lowered: Result<Vec<Image>, Vec<String>>) -> io::Result<()> {
    match lowered {
        Ok(images) => {
            write!(out, "Ok(const {{ &[")?;
            for Image { id, entry, ptx, sites, threads, resident_blocks, machine_code, .. } in images {
                write!(out, "Image {{ id: {id}, entry: c\"{entry}\", ptx: cr####\"{ptx}\"####, sites: &[")?;
                for Site { file, line, column } in sites {
                    write!(out, "Site {{ file: {file:?}, line: {line}, column: {column} }},")?;
                }
                write!(out, "], threads: {threads}, resident_blocks: {resident_blocks}, machine_code: &[")?;
                for MachineCode { architecture, bound, cubin } in machine_code {
                    let cubin = cubin.escape_ascii();
                    write!(
                        out,
                        "MachineCode {{ architecture: {architecture}, bound: {bound}, cubin: b\"{cubin}\" }},"
                    )?;
                }
                write!(out, "] }},")?;
            }
            write!(out, "] }})")?;
        }
        Err(messages) => {
            write!(out, "{{")?;
            for message in messages {
                write!(out, "::core::compile_error!({message:?});")?;
            }
            write!(out, "Ok(&[]) }}")?;
        }
    }
    out.flush()
}

//! One rank's part of a file. Parts have about as many bytes, and each but the last ends with something that is in no
//! word.

use crate::words::is_in_word;
use encoding_rs::{Encoding, UTF_8, UTF_16BE};
use std::fs::File;
use std::io::{self, BufReader, Read, Seek, SeekFrom};
use std::path::Path;

pub struct Part {
    pub text: String,
    pub encoding: &'static Encoding,
    pub is_malformed: bool,
}

pub fn read(path: &Path, rank: usize, size: usize) -> io::Result<Part> {
    let metadata = std::fs::metadata(path)?;
    if !metadata.is_file() {
        return Err(io::Error::other("it is not a regular file, so the ranks cannot each read a part"));
    }
    let (mut file, len, mut head) = (BufReader::new(File::open(path)?), metadata.len(), Vec::new());
    (&mut file).take(3).read_to_end(&mut head)?;
    let (encoding, mark) = Encoding::for_bom(&head).unwrap_or((UTF_8, 0));

    // A part starts after the first gap from its nominal start on. If the next rank's comes first, it is empty.
    let (mark, unit) = (mark as u64, unit_bytes(encoding));
    let nominal = |rank: usize| mark + (u128::from((len - mark) / unit) * rank as u128 / size as u128) as u64 * unit;
    let start = if rank == 0 { Some(mark) } else { after_gap(&mut file, encoding, nominal(rank)..nominal(rank + 1))? };
    let mut bytes = Vec::new();
    if let Some(start) = start {
        let end = after_gap(&mut file, encoding, nominal(rank + 1)..len)?.unwrap_or(len);
        bytes.try_reserve_exact((end - start) as usize)?;
        file.seek(SeekFrom::Start(start))?;
        file.take(end - start).read_to_end(&mut bytes)?;
    }
    let (text, is_malformed) = encoding.decode_without_bom_handling(&bytes);
    Ok(Part { text: text.into_owned(), encoding, is_malformed })
}

fn unit_bytes(encoding: &Encoding) -> u64 {
    if encoding == UTF_8 { 1 } else { 2 }
}

/// The position after the first character in a stretch that is in no word. It is ASCII, so the text on either side
/// decodes alone as it does in the whole.
fn after_gap(file: &mut BufReader<File>, encoding: &Encoding, within: std::ops::Range<u64>) -> io::Result<Option<u64>> {
    let (mut unit, width) = ([0; 2], unit_bytes(encoding));
    file.seek(SeekFrom::Start(within.start))?;
    for end in (within.start + width..=within.end).step_by(width as usize) {
        file.read_exact(&mut unit[..width as usize])?;
        let code = if encoding == UTF_16BE { u16::from_be_bytes(unit) } else { u16::from_le_bytes(unit) };
        if u8::try_from(code).is_ok_and(|byte| !is_in_word(byte)) {
            return Ok(Some(end));
        }
    }
    Ok(None)
}

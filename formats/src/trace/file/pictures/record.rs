//! The bytes of a pictures file: a signature and the recording's number, then a record for each picture.

use std::path::{Path, PathBuf};

use xxhash_rust::xxh3::xxh3_64_with_seed;

use crate::Micros;

/// How the name of a pictures file ends.
pub const EXTENSION: &str = "pictures";
/// The most pixels that a stored picture has across or down.
pub const LONGEST_SIDE: u16 = 2048;

const SIGNATURE: &[u8; 20] = b"netinput pictures 1\n";
pub(super) const START_BYTES: usize = SIGNATURE.len() + 8;
pub(super) const HEAD_BYTES: usize = 29;
/// The part of a record's head that comes before its checksum.
const CHECKED_BYTES: usize = HEAD_BYTES - 8;
const MOST_DATA_BYTES: u32 = 16 << 20;

/// One picture of the recorded window, as it is stored.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Picture {
    /// When it was taken, on the trace's clock.
    pub time: Micros,
    /// The window's width and height, in the pixels of `mouse.position`.
    pub window: [u16; 2],
    /// The picture's width and height, which are smaller if it was shrunk.
    pub size: [u16; 2],
    /// Whether it stands alone. Otherwise it holds only what changed since the picture before.
    pub is_whole: bool,
    /// The encoded pixels.
    pub data: Vec<u8>,
}

/// Where a trace's pictures are written.
pub fn path_beside(trace: &Path) -> PathBuf {
    trace.with_added_extension(EXTENSION)
}

pub(super) fn start(recording: u64) -> Vec<u8> {
    [&SIGNATURE[..], &recording.to_le_bytes()].concat()
}

impl Picture {
    pub(super) fn to_record(&self) -> Vec<u8> {
        let mut record = Vec::with_capacity(HEAD_BYTES + self.data.len());
        record.extend((self.data.len() as u32).to_le_bytes());
        record.extend(self.time.0.to_le_bytes());
        record.extend(self.window.into_iter().chain(self.size).flat_map(u16::to_le_bytes));
        record.push(self.is_whole.into());
        record.extend(checksum(&record, &self.data));
        record.extend(&self.data);
        record
    }

    /// The picture that a head describes, with no data yet, and its data's length. None if no recorder wrote it.
    pub(super) fn from_head(head: &[u8; HEAD_BYTES]) -> Option<(Self, u32)> {
        let (length, rest) = head.split_first_chunk()?;
        let (time, rest) = rest.split_first_chunk()?;
        let side = |place: usize| u16::from_le_bytes([rest[2 * place], rest[2 * place + 1]]);
        let length = u32::from_le_bytes(*length);
        let picture = Self {
            time: Micros(u64::from_le_bytes(*time)),
            window: [side(0), side(1)],
            size: [side(2), side(3)],
            is_whole: rest[8] == 1,
            data: Vec::new(),
        };
        let fits = picture.size.iter().all(|side| (1..=LONGEST_SIDE).contains(side));
        (fits && !picture.window.contains(&0) && length <= MOST_DATA_BYTES).then_some((picture, length))
    }

    /// None if the record is damaged.
    pub(super) fn from_record(record: &[u8]) -> Option<Self> {
        let (head, data) = record.split_first_chunk()?;
        let (picture, _) = Self::from_head(head)?;
        let (checked, stored) = head.split_at(CHECKED_BYTES);
        (checksum(checked, data) == stored).then(|| Self { data: data.into(), ..picture })
    }
}

fn checksum(head: &[u8], data: &[u8]) -> [u8; 8] {
    xxh3_64_with_seed(data, xxh3_64_with_seed(head, 0)).to_le_bytes()
}

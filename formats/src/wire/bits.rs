//! Numbers as bytes, for a packet's framing, and as bits, for a tick's contents. Low bits come first.

use super::WireError;

const TOO_LARGE: WireError = WireError::Malformed("a number is too large");

/// Maps 0, -1, 1, -2... to 0, 1, 2, 3...
pub fn zigzag(number: i64) -> u64 {
    (number << 1 ^ number >> 63) as u64
}

pub fn unzigzag(number: u64) -> i64 {
    (number >> 1) as i64 ^ -((number & 1) as i64)
}

/// LEB128.
#[inline]
pub fn put_varint(out: &mut Vec<u8>, mut number: u64) {
    while number >= 0x80 {
        out.push(number as u8 | 0x80);
        number >>= 7;
    }
    out.push(number as u8);
}

#[inline]
pub fn take_varint(bytes: &mut &[u8]) -> Result<u64, WireError> {
    let mut number = 0;
    for shift in (0..63).step_by(7) {
        let byte = *bytes.split_off_first().ok_or(WireError::Truncated)?;
        number |= u64::from(byte & 0x7f) << shift;
        if byte < 0x80 {
            return Ok(number);
        }
    }
    Err(TOO_LARGE)
}

#[derive(Clone, Debug, Default)]
pub struct BitWriter {
    pub bytes: Vec<u8>,
    pub bits: usize,
}

impl BitWriter {
    pub fn clear(&mut self) {
        self.bytes.clear();
        self.bits = 0;
    }

    /// Writes the low `width` bits of a number.
    pub fn put(&mut self, number: u64, width: u32) {
        let used = self.bits % 8;
        let open = if used == 0 { 0 } else { self.bytes.pop().unwrap_or(0) };
        let joined = (u128::from(number) & ((1 << width) - 1)) << used | u128::from(open);
        self.bits += width as usize;
        self.bytes.extend_from_slice(&joined.to_le_bytes());
        self.bytes.truncate(self.bits.div_ceil(8));
    }

    /// Exp-Golomb: one bit for 0, three for 1 and 2, five for 3 to 6.
    pub fn put_small(&mut self, number: usize) {
        let shifted = number as u64 + 1;
        let width = shifted.ilog2();
        self.put(1 << width, width + 1);
        self.put(shifted, width);
    }
}

pub struct BitReader<'a> {
    bytes: &'a [u8],
    /// Bits that have been taken from `bytes` and not read, and how many there are.
    held: u128,
    count: u32,
}

impl<'a> BitReader<'a> {
    pub fn new(bytes: &'a [u8]) -> Self {
        Self { bytes, held: 0, count: 0 }
    }

    #[inline]
    pub fn take(&mut self, width: u32) -> Result<u64, WireError> {
        self.fill(width)?;
        let number = self.held & ((1 << width) - 1);
        self.held >>= width;
        self.count -= width;
        Ok(number as u64)
    }

    #[inline]
    pub fn take_small(&mut self) -> Result<usize, WireError> {
        while self.held == 0 && self.count <= 32 {
            self.fill(self.count + 1)?;
        }
        let width = self.held.trailing_zeros();
        if width > 32 {
            return Err(WireError::Malformed("a count is too large"));
        }
        self.take(width + 1)?;
        usize::try_from((1 << width | self.take(width)?) - 1).map_err(|_| TOO_LARGE)
    }

    /// Whether all that is left is the zeros that fill the last byte.
    pub fn is_finished(&self) -> bool {
        self.bytes.is_empty() && self.held == 0
    }

    #[inline]
    fn fill(&mut self, width: u32) -> Result<(), WireError> {
        while self.count < width {
            let byte = *self.bytes.split_off_first().ok_or(WireError::Truncated)?;
            self.held |= u128::from(byte) << self.count;
            self.count += 8;
        }
        Ok(())
    }
}

//! Reading the game's tables, and refusing any by which memory could not be read.

use std::collections::HashSet;

use anyhow::{Context, Result, bail, ensure};
use netinput_formats::input::Kind;
use netinput_formats::text::printable;

use super::shape::{BitField, Form, Member, Shape};
use crate::abi;
use crate::boundary::text;

/// Levels of structs. With a grid at each, a state still nests less than a trace allows.
const DEPTH: usize = 32;
/// Bytes in one type.
const LARGEST: usize = 1 << 30;

/// The shape of a type, or None for a null pointer. An error starts with `what`.
///
/// # Safety
///
/// `table` and each pointer that it leads to is null or valid.
pub unsafe fn read_type(table: *const abi::Type, what: &'static str) -> Result<Option<Shape>> {
    // SAFETY: the caller's promise is the same.
    unsafe { table.as_ref().map(|table| shape(table, 0)) }.transpose().context(what)
}

unsafe fn shape(table: &abi::Type, depth: usize) -> Result<Shape> {
    let size = table.size;
    ensure!(depth <= DEPTH, "structs nest deeper than the limit of {DEPTH}");
    ensure!((1..=LARGEST).contains(&size), "a type has from 1 byte to 1 GiB, and not {size} bytes");
    let form = match (table.kind, size) {
        (abi::KIND_BYTES, _) => Form::Bytes,
        (abi::KIND_BOOL, 1) => Form::Scalar(Kind::Bool),
        (abi::KIND_INT, 1 | 2 | 4 | 8) => Form::Scalar(Kind::Int(8 * size as u8)),
        (abi::KIND_UINT, 1 | 2 | 4 | 8) => Form::Scalar(Kind::UInt(8 * size as u8)),
        (abi::KIND_FLOAT, 4) => Form::Scalar(Kind::F32),
        (abi::KIND_FLOAT, 8) => Form::Scalar(Kind::F64),
        (abi::KIND_BITS, 1 | 2 | 4 | 8) => {
            // SAFETY: the table's pointers are valid.
            let names = unsafe { text(table.bits, "the list of bits") }?;
            Form::Bits(bit_fields(names, 8 * size as u8)?)
        }
        (abi::KIND_BITS, _) => bail!("NETINPUT_BITS takes 1, 2, 4 or 8 bytes, and not {size}"),
        // SAFETY: the table's pointers are valid.
        (abi::KIND_STRUCT, _) => Form::Struct(unsafe { members(table, depth) }?),
        (kind, _) => bail!("there is no type of kind {kind} with {size} bytes"),
    };
    Ok(Shape { size, form })
}

unsafe fn members(table: &abi::Type, depth: usize) -> Result<Vec<Member>> {
    ensure!(!table.fields.is_null() && table.field_count > 0, "a struct's table has no rows");
    ensure!(table.field_count <= table.size, "a struct's table has more rows than the struct has bytes");
    // SAFETY: the table's pointers are valid, and this one is not null.
    let rows = unsafe { std::slice::from_raw_parts(table.fields, table.field_count) };
    let mut members = Vec::new();
    let mut free_bytes = table.size;
    for row in rows {
        // SAFETY: the table's pointers are valid.
        let name = unsafe { text(row.name, "a field's name") }?;
        // SAFETY: as above.
        let shape = unsafe { member_shape(row, depth) }.with_context(|| format!("`{}`", printable(name)))?;
        let fits = row.offset.checked_add(shape.size).is_some_and(|end| end <= table.size);
        ensure!(fits, "`{}` lies outside its struct of {} bytes", printable(name), table.size);
        let left = free_bytes.checked_sub(shape.size);
        members.push(Member { name: name.into(), offset: row.offset, shape });
        // Rows that take more than the struct has must overlap, and reading on could take very long.
        let Some(left) = left else { break };
        free_bytes = left;
    }
    refuse_repeats(members.iter().map(|member| &*member.name))?;
    let mut in_order: Vec<_> = members.iter().collect();
    in_order.sort_by_key(|member| member.offset);
    if let Some([a, b]) = in_order.array_windows().find(|[a, b]| a.offset + a.shape.size > b.offset) {
        bail!("`{}` and `{}` overlap: list one member of a union", printable(&a.name), printable(&b.name));
    }
    Ok(members)
}

unsafe fn member_shape(row: &abi::Field, depth: usize) -> Result<Shape> {
    // SAFETY: the table's pointers are valid.
    let mut shape = unsafe { shape(row.item_type.as_ref().context("its type is NULL")?, depth + 1) }?;
    ensure!(shape.size == row.item_size, "it has {} bytes, and its type has {}", row.item_size, shape.size);
    for length in [row.columns, row.rows].into_iter().filter(|&length| length > 0) {
        let size = shape.size.checked_mul(length).context("its length cannot be right")?;
        shape = Shape { size, form: Form::Array(shape.into()) };
    }
    Ok(shape)
}

/// Reads a list such as `jump fire _ weapon:3`.
fn bit_fields(names: &str, bits: u8) -> Result<Vec<BitField>> {
    let mut fields = Vec::new();
    let mut lowest = 0;
    for entry in names.split([' ', ',']).filter(|entry| !entry.is_empty()) {
        let (name, width) = entry.split_once(':').unwrap_or((entry, "1"));
        let width = width.parse::<u8>().ok().filter(|&width| width > 0 && !name.is_empty());
        let width = width.with_context(|| format!("`{}` is not NAME or NAME:WIDTH", printable(entry)))?;
        ensure!(width <= bits - lowest, "`{}` does not fit in the type's {bits} bits", printable(entry));
        if name != "_" {
            fields.push(BitField { name: name.into(), lowest, width });
        }
        lowest += width;
    }
    ensure!(!fields.is_empty(), "the list of bits names none");
    refuse_repeats(fields.iter().map(|field| &*field.name))?;
    Ok(fields)
}

fn refuse_repeats<'a>(mut names: impl Iterator<Item = &'a str>) -> Result<()> {
    let mut seen = HashSet::new();
    match names.find(|name| !seen.insert(*name)) {
        Some(name) => bail!("`{}` is listed twice", printable(name)),
        None => Ok(()),
    }
}

//! A type's words as a [`Value`], and back.

use netinput_formats::Value;
use netinput_formats::input::{Kind, Word};

use super::types::{Type, Types};
use crate::ir::CANONICAL_NAN;

/// How much of an entity's identity a value shows.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Detail {
    /// `#3`.
    Index,
    /// `#3:1`, with the generation.
    Generation,
}

/// One word of an input or a command, as the rest of netinput holds it.
pub(crate) fn input_word(kind: &Kind, bits: u32) -> Word {
    if matches!(kind, Kind::F32) { Word(bits.into()) } else { bits.cast_signed().into() }
}

impl Types {
    pub fn value(&self, ty: Type, words: &[u32], detail: Detail) -> Value {
        if let Some(parts) = self.parts(ty) {
            let entries = parts
                .iter()
                .map(|part| (part.name.clone(), self.value(part.ty, &words[part.offset..], detail)));
            return Value::Map(entries.collect());
        }
        let int = words[0].cast_signed();
        match ty {
            Type::Bool => Value::Bool(int != 0),
            Type::Float(_) => Value::F32(f32::from_bits(words[0])),
            Type::Entity if words[1] == 0 => Value::Null,
            Type::Entity if detail == Detail::Index => format!("#{int}").into(),
            Type::Entity => format!("#{int}:{}", words[1]).into(),
            Type::Player if int == 0 => Value::Null,
            Type::Player => int.wrapping_sub(1).into(),
            Type::Enum(index) => {
                let member = self.enums[index].members.iter().find(|member| member.1 == int);
                member.map_or(int.into(), |member| member.0.as_str().into())
            }
            _ => int.into(),
        }
    }

    /// Writes a value over `words`, matching parts by name. Those that only one side has are left
    /// alone. The error names the part at fault, starting from `path`.
    pub fn write(&self, ty: Type, value: &Value, words: &mut [u32], path: &str) -> Result<(), String> {
        if let (Some(_), Value::Map(entries)) = (self.parts(ty), value) {
            let mut known = entries.iter().filter_map(|(name, value)| Some((self.part(ty, name)?, value)));
            return known.try_for_each(|(part, value)| {
                self.write(part.ty, value, &mut words[part.offset..], &format!("{path}.{}", part.name))
            });
        }
        let scalar =
            self.scalar(ty, value).ok_or_else(|| format!("`{path}` takes {}, not {value}", self.name(ty)))?;
        let size = self.size(ty);
        words[..size].copy_from_slice(&scalar[..size]);
        Ok(())
    }

    fn scalar(&self, ty: Type, value: &Value) -> Option<[u32; 2]> {
        let word = match (ty, value) {
            (Type::Bool, &Value::Bool(truth)) => truth.into(),
            (Type::INT | Type::Enum(_), &Value::Int(int)) => i32::try_from(int).ok()?.cast_unsigned(),
            (Type::FLOAT, _) => {
                let float = value.as_f64()? as f32;
                if float.is_nan() { CANONICAL_NAN } else { float.to_bits() }
            }
            (Type::Enum(index), Value::Text(name)) => {
                self.enums[index].members.iter().find(|member| member.0 == *name)?.1.cast_unsigned()
            }
            (Type::Entity | Type::Player, Value::Null) => 0,
            (Type::Player, &Value::Int(int)) => i32::try_from(int).ok()?.wrapping_add(1).cast_unsigned(),
            (Type::Entity, Value::Text(name)) => {
                let (index, generation) = name.strip_prefix('#')?.split_once(':')?;
                return Some([index.parse().ok()?, generation.parse::<std::num::NonZero<u32>>().ok()?.get()]);
            }
            _ => return None,
        };
        Some([word, 0])
    }
}

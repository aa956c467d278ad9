//! Serializing a value by reflection.
//!
//! Bevy's own serializer would write an `Entity` as its id, show a hash table as ordered, and fail
//! on the first type that it does not know.

use std::collections::HashMap;

use bevy::prelude::*;
use bevy::reflect::enums::{Enum, VariantInfo};
use bevy::reflect::{ReflectRef, ReflectSerialize};
use serde::ser::{Serialize, SerializeStruct, SerializeStructVariant, SerializeTupleVariant, Serializer};

use super::keys::EntityKeys;
use super::types::StateTypes;

/// What the state has for an `Entity` that is despawned, or was never the match's.
const OUTSIDER: &str = "(not in the match)";

#[derive(Clone, Copy)]
pub(super) struct Context<'w> {
    pub world: &'w World,
    pub keys: &'w EntityKeys,
    pub types: &'w StateTypes,
}

pub(crate) struct Reflected<'w> {
    value: Option<&'w dyn PartialReflect>,
    context: Context<'w>,
}

impl<'w> Reflected<'w> {
    pub(super) fn new(value: Option<&'w dyn PartialReflect>, context: Context<'w>) -> Self {
        Self { value, context }
    }

    fn part(&self, value: &'w dyn PartialReflect) -> Self {
        Self::new(Some(value), self.context)
    }

    fn unreflected<S: Serializer>(&self, value: &dyn PartialReflect, out: S) -> Result<S::Ok, S::Error> {
        self.context.types.note_unreflected(value.reflect_type_path());
        out.serialize_unit()
    }

    fn opaque<S: Serializer>(&self, value: &dyn PartialReflect, out: S) -> Result<S::Ok, S::Error> {
        let Some(whole) = value.try_as_reflect() else { return self.unreflected(value, out) };
        let any = whole.as_any();
        macro_rules! plain {
            ($($type:ty),*) => {$(
                if let Some(plain) = any.downcast_ref::<$type>() {
                    return plain.serialize(out);
                }
            )*};
        }
        plain!(f32, u32, i32, bool, usize, u8, u64, f64, i64, u16, i16, i8, String);
        if let Some(&entity) = any.downcast_ref::<Entity>() {
            return match self.context.keys.label(entity) {
                Some(label) => out.serialize_str(&label.text),
                None => out.serialize_str(OUTSIDER),
            };
        }
        let registry = self.context.world.resource::<AppTypeRegistry>().read();
        match registry.get_type_data::<ReflectSerialize>(any.type_id()) {
            Some(serialize) => serialize.get_serializable(whole).serialize(out),
            None => self.unreflected(value, out),
        }
    }

    fn member<S: Serializer>(&self, value: &'w dyn Enum, out: S) -> Result<S::Ok, S::Error> {
        let index = value.variant_index();
        let Some(info) = value.get_represented_enum_info().and_then(|info| info.variant_at(index)) else {
            return self.unreflected(value.as_partial_reflect(), out);
        };
        let is_option = value.reflect_type_path().starts_with("core::option::Option<");
        let field = |index| Self::new(value.field_at(index), self.context);
        let count = value.field_len();
        match info {
            VariantInfo::Unit(_) if is_option => out.serialize_none(),
            VariantInfo::Tuple(_) if is_option => out.serialize_some(&field(0)),
            VariantInfo::Unit(_) => out.serialize_unit_variant("", index as u32, info.name()),
            VariantInfo::Tuple(_) if count == 1 => {
                out.serialize_newtype_variant("", index as u32, info.name(), &field(0))
            }
            VariantInfo::Tuple(_) => {
                let mut fields = out.serialize_tuple_variant("", index as u32, info.name(), count)?;
                (0..count).try_for_each(|index| fields.serialize_field(&field(index)))?;
                fields.end()
            }
            VariantInfo::Struct(named) => {
                let mut fields = out.serialize_struct_variant("", index as u32, info.name(), count)?;
                for (index, name) in named.field_names().iter().enumerate() {
                    fields.serialize_field(name, &field(index))?;
                }
                fields.end()
            }
        }
    }
}

fn is_hash_table(value: &dyn PartialReflect) -> bool {
    value.reflect_type_ident().is_some_and(|name| name.ends_with("HashMap") || name.ends_with("HashSet"))
}

/// The recorder knows a hash table by the type of its iterator, which reflection hides.
fn as_hash_table<T>(items: impl Iterator<Item = T>) -> impl Iterator<Item = T> {
    items.enumerate().collect::<HashMap<_, _>>().into_values()
}

/// Writes a vector or a rotation as reflection would.
fn axes<S: Serializer, const COUNT: usize>(values: [f32; COUNT], out: S) -> Result<S::Ok, S::Error> {
    let mut fields = out.serialize_struct("", COUNT)?;
    for (name, value) in ["x", "y", "z", "w"].into_iter().zip(values) {
        fields.serialize_field(name, &value)?;
    }
    fields.end()
}

impl Serialize for Reflected<'_> {
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        let Some(value) = self.value else { return out.serialize_unit() };
        let part = |part| self.part(part);
        match value.reflect_ref() {
            ReflectRef::Struct(whole) => {
                // Most of a game's numbers are in these, and reflection takes five dynamic calls for each.
                if let Some(any) = whole.try_as_reflect().map(Reflect::as_any) {
                    if let Some(vector) = any.downcast_ref::<Vec3>() {
                        return axes(vector.to_array(), out);
                    } else if let Some(vector) = any.downcast_ref::<Vec2>() {
                        return axes(vector.to_array(), out);
                    } else if let Some(rotation) = any.downcast_ref::<Quat>() {
                        return axes(rotation.to_array(), out);
                    }
                }
                let Some(info) = whole.get_represented_struct_info() else {
                    return self.unreflected(value, out);
                };
                let mut fields = out.serialize_struct("", whole.field_len())?;
                for (index, name) in info.field_names().iter().enumerate() {
                    fields.serialize_field(name, &Self::new(whole.field_at(index), self.context))?;
                }
                fields.end()
            }
            ReflectRef::TupleStruct(whole) if whole.field_len() == 1 => {
                Self::new(whole.field(0), self.context).serialize(out)
            }
            ReflectRef::TupleStruct(whole) => out.collect_seq(whole.iter_fields().map(part)),
            ReflectRef::Tuple(whole) => out.collect_seq(whole.iter_fields().map(part)),
            ReflectRef::List(items) => out.collect_seq(items.iter().map(part)),
            ReflectRef::Array(items) => out.collect_seq(items.iter().map(part)),
            ReflectRef::Set(items) if is_hash_table(value) => {
                out.collect_seq(as_hash_table(items.iter().map(part)))
            }
            ReflectRef::Set(items) => out.collect_seq(items.iter().map(part)),
            ReflectRef::Map(entries) => {
                let entries = entries.iter().map(|(key, value)| (part(key), part(value)));
                if is_hash_table(value) {
                    out.collect_map(as_hash_table(entries))
                } else {
                    out.collect_map(entries)
                }
            }
            ReflectRef::Enum(whole) => self.member(whole, out),
            // A feature of Bevy's adds functions to the kinds.
            _ => self.opaque(value, out),
        }
    }
}

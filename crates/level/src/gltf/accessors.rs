//! Reads accessors through the gltf crate, after checking all that it would otherwise panic on.

use std::collections::BTreeMap;
use std::mem::take;
use std::rc::Rc;

use glam::Vec3;
use gltf::accessor::{DataType, Dimensions, Item, Iter};
use gltf::json::validation::Checked::Valid;
use gltf::json::{self, accessor::GenericComponentType, accessor::IndexComponentType, validation::USize64};

use super::buffers::Buffers;
use super::document::{Document, entry};
use crate::LoadErrorKind::Malformed;
use crate::error::Fault;
use crate::limits::{self, Budget};

pub(super) struct Accessors<'a> {
    layout: gltf::Document,
    buffers: Buffers<'a>,
    /// Many primitives may draw on one long list of positions.
    positions: BTreeMap<usize, Rc<[Vec3]>>,
    vertices: Budget,
}

impl<'a> Accessors<'a> {
    /// Takes over the document's accessors, views and buffers.
    pub(super) fn new(document: &mut Document, buffers: Buffers<'a>) -> Self {
        let layout = gltf::Document::from_json_without_validation(json::Root {
            accessors: take(&mut document.accessors),
            buffer_views: take(&mut document.buffer_views),
            buffers: take(&mut document.buffers),
            ..Default::default()
        });
        Self { layout, buffers, positions: BTreeMap::new(), vertices: limits::VERTICES.budget() }
    }

    /// Makes sure that no buffer which is fetched from now on takes these bytes of memory.
    pub(super) fn leave_room_for(&mut self, bytes: u64) {
        self.buffers.promised = bytes;
    }

    pub(super) fn count(&self, index: usize) -> Result<u64, Fault> {
        Ok(entry(&self.layout.as_json().accessors, index, "accessor")?.count.0)
    }

    pub(super) fn positions(&mut self, index: usize) -> Result<Rc<[Vec3]>, Fault> {
        if let Some(positions) = self.positions.get(&index) {
            return Ok(positions.clone());
        }
        self.vertices.spend(self.count(index)?).map_err(in_accessor(index))?;
        let positions: Rc<[Vec3]> = self.vectors(index)?.into_iter().map(Vec3::from).collect();
        self.positions.insert(index, positions.clone());
        Ok(positions)
    }

    pub(super) fn indices(&mut self, index: usize) -> Result<Vec<u32>, Fault> {
        match self.prepare(index, Dimensions::Scalar)? {
            DataType::U8 => self.items::<u8, _>(index, u32::from),
            DataType::U16 => self.items::<u16, _>(index, u32::from),
            DataType::U32 => self.items::<u32, _>(index, u32::from),
            other => Err(Malformed.because(format_args!("indices cannot be of type {other:?}"))),
        }
        .map_err(in_accessor(index))
    }

    /// Vectors of three or four finite numbers, stored as floats or quantised.
    pub(super) fn vectors<const N: usize>(&mut self, index: usize) -> Result<Vec<[f32; N]>, Fault>
    where
        [i8; N]: Item,
        [u8; N]: Item,
        [i16; N]: Item,
        [u16; N]: Item,
        [f32; N]: Item,
    {
        let data_type = self.prepare(index, if N == 4 { Dimensions::Vec4 } else { Dimensions::Vec3 })?;
        let normalized = self.layout.as_json().accessors[index].normalized;
        let real = |x: f32, one: f32| if normalized { (x / one).clamp(-1.0, 1.0) } else { x };
        let vectors = match data_type {
            DataType::I8 => self.items(index, |v: [i8; N]| v.map(|x| real(x.into(), i8::MAX.into()))),
            DataType::U8 => self.items(index, |v: [u8; N]| v.map(|x| real(x.into(), u8::MAX.into()))),
            DataType::I16 => self.items(index, |v: [i16; N]| v.map(|x| real(x.into(), i16::MAX.into()))),
            DataType::U16 => self.items(index, |v: [u16; N]| v.map(|x| real(x.into(), u16::MAX.into()))),
            DataType::F32 => self.items(index, |v: [f32; N]| v),
            DataType::U32 => Err(Malformed.because("vectors cannot be of type U32")),
        };
        vectors.and_then(all_finite).map_err(in_accessor(index))
    }

    fn items<T: Item, U>(&self, index: usize, convert: impl Fn(T) -> U) -> Result<Vec<U>, Fault> {
        if self.count(index)? == 0 {
            return Ok(Vec::new());
        }
        let accessor = self.layout.accessors().nth(index);
        let items = accessor.and_then(|accessor| Iter::new(accessor, |buffer| self.buffers.get(buffer.index())));
        Ok(items.ok_or_else(|| Malformed.because("it has no data"))?.map(convert).collect())
    }

    /// Checks an accessor's type and extent, and fetches its buffers.
    fn prepare(&mut self, index: usize, dimensions: Dimensions) -> Result<DataType, Fault> {
        let root = self.layout.as_json();
        let accessor = entry(&root.accessors, index, "accessor")?;
        check_accessor(accessor, dimensions, root, &mut self.buffers).map_err(in_accessor(index))
    }
}

fn in_accessor(index: usize) -> impl Fn(Fault) -> Fault {
    move |fault| fault.at(format_args!("accessor {index}"))
}

fn all_finite<const N: usize>(vectors: Vec<[f32; N]>) -> Result<Vec<[f32; N]>, Fault> {
    match vectors.iter().position(|vector| !vector.iter().all(|x| x.is_finite())) {
        Some(index) => Err(Malformed.because(format_args!("element {index}, {:?}, is not finite", vectors[index]))),
        None => Ok(vectors),
    }
}

fn check_accessor(
    accessor: &json::Accessor,
    dimensions: Dimensions,
    root: &json::Root,
    buffers: &mut Buffers,
) -> Result<DataType, Fault> {
    let Valid(GenericComponentType(data_type)) = accessor.component_type else {
        return Err(Malformed.because("its componentType is unknown"));
    };
    if accessor.type_ != Valid(dimensions) {
        return Err(Malformed.because(format_args!("its type must be {dimensions:?}")));
    }
    let count = accessor.count.0;
    limits::VERTICES.check(count)?;
    let size = data_type.size() * dimensions.multiplicity();
    let mut check = |view: json::Index<_>, offset: USize64, count, size| {
        let elements = Elements { offset: offset.0, count, size };
        elements.check_within(view.value(), root, buffers)
    };
    if let Some(view) = accessor.buffer_view {
        check(view, accessor.byte_offset.unwrap_or_default(), count, size)?;
    }
    if let Some(json::accessor::sparse::Sparse { count: USize64(changed), indices, values, .. }) = &accessor.sparse {
        let Valid(IndexComponentType(index_type @ (DataType::U8 | DataType::U16 | DataType::U32))) =
            indices.component_type
        else {
            return Err(Malformed.because("its sparse indices must be unsigned integers"));
        };
        if !(1..=count).contains(changed) {
            return Err(Malformed.because(format_args!("its sparse count is {changed}, but must be 1 to {count}")));
        }
        check(indices.buffer_view, indices.byte_offset, *changed, index_type.size())?;
        check(values.buffer_view, values.byte_offset, *changed, size)?;
    }
    Ok(data_type)
}

/// Where a run of elements lies in a buffer view, in bytes.
struct Elements {
    offset: u64,
    count: u64,
    size: usize,
}

impl Elements {
    fn check_within(&self, index: usize, root: &json::Root, buffers: &mut Buffers) -> Result<(), Fault> {
        let view = entry(&root.buffer_views, index, "buffer view")?;
        let refuse = |cause: String| Err(Malformed.because(cause).at(format_args!("buffer view {index}")));
        let (length, size) = (view.byte_length.0, self.size);
        let stride = view.byte_stride.map(|stride| stride.0).filter(|&stride| stride != 0).unwrap_or(size);
        if stride < size {
            return refuse(format!("its stride of {stride} bytes is less than an element's {size}"));
        }
        let needed = u128::from(self.offset) + u128::from(self.count.saturating_sub(1)) * stride as u128 + size as u128;
        if self.count > 0 && needed > length.into() {
            return refuse(format!("it has {length} bytes, but {needed} are needed"));
        }
        let buffer = view.buffer.value();
        let present = buffers.fetch(buffer, entry(&root.buffers, buffer, "buffer")?.uri.as_deref())?;
        let end = view.byte_offset.unwrap_or_default().0.saturating_add(length);
        if end > present as u64 {
            return refuse(format!("it ends at byte {end}, but buffer {buffer} has {present}; is that cut short?"));
        }
        Ok(())
    }
}

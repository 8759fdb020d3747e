//! What scripts declare fields with.

use std::cell::RefCell;
use std::rc::Rc;

use godot::prelude::*;
use surefoot::wire::Field;

#[derive(Clone)]
pub(super) enum Type {
    Bool,
    Int { width: i64, is_signed: bool },
    Float,
    Vector2,
    Vector3,
    Quaternion,
    Color,
    Text { bytes: i64 },
    Bytes { bytes: i64 },
    Choice(Vec<String>),
    Entity,
    Seen,
}

#[derive(Clone)]
pub(super) struct Declared {
    pub(super) name: String,
    pub(super) of: Type,
    pub(super) field: Field,
    /// Where on a prefab the value is.
    pub(super) node: NodePath,
    pub(super) property: NodePath,
    /// The node that declared it.
    home: String,
    /// A script's functions to the wire's type and from it.
    pub(super) through: Option<[Callable; 2]>,
    pub(super) is_blended: bool,
    pub(super) is_once: bool,
}

/// Lists the fields of a prefab, of the input or of a message. Every end must declare the same, in the same order. A Rust
/// end's struct matches if its names, types and `#[wire]` options do.
#[derive(GodotClass)]
#[class(init, tool)]
pub(crate) struct SurefootSchema {
    fields: Vec<Rc<RefCell<Declared>>>,
    /// The path from a prefab's root to the node that is declaring. It is empty for the root.
    pub(super) home: String,
}

/// One field of a `SurefootSchema`. Its owner always gets the exact value; the options, which chain, say what others get.
#[derive(GodotClass)]
#[class(no_init)]
pub(crate) struct SurefootField {
    declared: Rc<RefCell<Declared>>,
}

#[godot_api]
impl SurefootSchema {
    /// Adds a `bool`.
    #[func]
    fn add_bool(&mut self, name: GString) -> Gd<SurefootField> {
        self.add(name, Type::Bool)
    }

    /// Adds an `int` of 8, 16, 32 or 64 bits. A value beyond that is clamped.
    #[func]
    fn add_int(&mut self, name: GString, #[opt(default = 32)] width: i64) -> Gd<SurefootField> {
        self.add(name, Type::Int { width, is_signed: true })
    }

    /// Like `add_int`, for one that is never negative.
    #[func]
    fn add_uint(&mut self, name: GString, #[opt(default = 32)] width: i64) -> Gd<SurefootField> {
        self.add(name, Type::Int { width, is_signed: false })
    }

    /// Adds a `float`, which is kept in 32 bits.
    #[func]
    fn add_float(&mut self, name: GString) -> Gd<SurefootField> {
        self.add(name, Type::Float)
    }

    /// Adds a `Vector2`.
    #[func]
    fn add_vector2(&mut self, name: GString) -> Gd<SurefootField> {
        self.add(name, Type::Vector2)
    }

    /// Adds a `Vector3`.
    #[func]
    fn add_vector3(&mut self, name: GString) -> Gd<SurefootField> {
        self.add(name, Type::Vector3)
    }

    /// Adds a `Quaternion`.
    #[func]
    fn add_quaternion(&mut self, name: GString) -> Gd<SurefootField> {
        self.add(name, Type::Quaternion)
    }

    /// Adds a `Color`, as four floats.
    #[func]
    fn add_color(&mut self, name: GString) -> Gd<SurefootField> {
        self.add(name, Type::Color)
    }

    /// Adds a `String` with room for 8, 16, 32, 64, 128, 256 or 512 bytes of UTF-8. A longer one is cut.
    #[func]
    fn add_string(&mut self, name: GString, #[opt(default = 32)] bytes: i64) -> Gd<SurefootField> {
        self.add(name, Type::Text { bytes })
    }

    /// Adds a `PackedByteArray` with room for 8, 16, 32, 64, 128, 256 or 512 bytes. A longer one is refused.
    #[func]
    fn add_bytes(&mut self, name: GString, #[opt(default = 32)] bytes: i64) -> Gd<SurefootField> {
        self.add(name, Type::Bytes { bytes })
    }

    /// Adds an `int` that is an index into these names, such as an enum's `keys()`.
    #[func]
    fn add_enum(&mut self, name: GString, names: PackedStringArray) -> Gd<SurefootField> {
        self.add(name, Type::Choice(names.as_slice().iter().map(GString::to_string).collect()))
    }

    /// Adds an `int` that is 0 or an id from `SurefootNet.get_entity_id`.
    #[func]
    fn add_entity(&mut self, name: GString) -> Gd<SurefootField> {
        self.add(name, Type::Entity)
    }

    /// Adds an `int` that is 0 or what `SurefootNet.get_seen` gave, for a shot. In an input it is never repeated.
    #[func]
    fn add_seen(&mut self, name: GString) -> Gd<SurefootField> {
        SurefootField::once(self.add(name, Type::Seen))
    }
}

impl SurefootSchema {
    pub(super) fn fields(&self) -> Vec<Declared> {
        self.fields.iter().map(|field| field.borrow().clone()).collect()
    }

    fn add(&mut self, name: GString, of: Type) -> Gd<SurefootField> {
        let (property, home) = (NodePath::from(&name), self.home.clone());
        let name =
            if self.home.is_empty() { name.to_string() } else { format!("{}.{name}", self.home.replace('/', ".")) };
        let node = NodePath::from(if self.home.is_empty() { "." } else { &self.home });
        let field = Field::new(name.clone());
        let declared =
            Declared { name, of, field, node, property, home, through: None, is_blended: false, is_once: false };
        let declared = Rc::new(RefCell::new(declared));
        self.fields.push(declared.clone());
        Gd::from_object(SurefootField { declared })
    }
}

#[godot_api]
impl SurefootField {
    /// Takes a prefab's value from another property than the field's name, such as `modulate:a`, or from a child.
    #[func(gd_self)]
    fn from(this: Gd<Self>, property: NodePath, #[opt(default = ".")] node: GString) -> Gd<Self> {
        Self::edit(this, |declared| {
            let node = if declared.home.is_empty() { node.to_string() } else { format!("{}/{node}", declared.home) };
            (declared.property, declared.node) = (property, NodePath::from(&node));
        })
    }

    /// Carries a value of any type: `to_wire(value)` gives the field's type, and `from_wire` takes that back. With
    /// `add_bytes`, they can be `var_to_bytes` and `bytes_to_var`. `from_wire` also gets the zero that stands for a value
    /// that is withheld or left out.
    #[func(gd_self)]
    fn through(this: Gd<Self>, to_wire: Callable, from_wire: Callable) -> Gd<Self> {
        Self::edit(this, |declared| declared.through = Some([to_wire, from_wire]))
    }

    /// A vector that is a place in the settings' space. An entity's first is where interest finds it.
    #[func(gd_self)]
    fn position(this: Gd<Self>) -> Gd<Self> {
        Self::option(this, Field::position)
    }

    /// A float or a vector of up to the settings' `max_speed`, in 12 bits an axis.
    #[func(gd_self)]
    fn velocity(this: Gd<Self>) -> Gd<Self> {
        Self::option(this, Field::velocity)
    }

    /// A float in degrees, in 12 bits.
    #[func(gd_self)]
    fn angle(this: Gd<Self>) -> Gd<Self> {
        Self::option(this, Field::angle)
    }

    /// A quaternion, in 29 bits.
    #[func(gd_self)]
    fn rotation(this: Gd<Self>) -> Gd<Self> {
        Self::option(this, Field::rotation)
    }

    /// A float, a vector or a colour whose parts are in this range, in 12 bits each.
    #[func(gd_self)]
    fn within(this: Gd<Self>, min: f32, max: f32) -> Gd<Self> {
        Self::option(this, |field| field.range(min..=max))
    }

    /// How many bits an integer, or each part of one of the above, travels in.
    #[func(gd_self)]
    fn bits(this: Gd<Self>, bits: i64) -> Gd<Self> {
        Self::option(this, |field| field.bits(bits.try_into().unwrap_or(0)))
    }

    /// An integer whose small changes take few bits.
    #[func(gd_self)]
    fn varint(this: Gd<Self>) -> Gd<Self> {
        Self::option(this, Field::varint)
    }

    /// Others see it blend between snapshots, a correction to it fades, and `SurefootNet.rewind` takes it back.
    #[func(gd_self)]
    fn interpolate(this: Gd<Self>) -> Gd<Self> {
        Self::edit(Self::option(this, Field::interpolate), |declared| declared.is_blended = true)
    }

    /// Others read zero.
    #[func(gd_self)]
    fn owner_only(this: Gd<Self>) -> Gd<Self> {
        Self::option(this, Field::owner_only)
    }

    /// The owner reads zero, so a step must not use it.
    #[func(gd_self)]
    fn others_only(this: Gd<Self>) -> Gd<Self> {
        Self::option(this, Field::others_only)
    }

    /// Others are sent no smaller change, until the value rests.
    #[func(gd_self)]
    fn deadband(this: Gd<Self>, distance: f32) -> Gd<Self> {
        Self::option(this, |field| field.deadband(distance))
    }

    /// Others are sent at most this many changes a second.
    #[func(gd_self)]
    fn max_rate(this: Gd<Self>, changes_a_second: f32) -> Gd<Self> {
        Self::option(this, |field| field.max_rate(changes_a_second))
    }

    /// In an input: it is zero when the server has to repeat the last one, so that a shot is not fired twice.
    #[func(gd_self)]
    fn once(this: Gd<Self>) -> Gd<Self> {
        Self::edit(this, |declared| declared.is_once = true)
    }
}

impl SurefootField {
    fn option(this: Gd<Self>, option: impl FnOnce(Field) -> Field) -> Gd<Self> {
        Self::edit(this, |declared| declared.field = option(declared.field.clone()))
    }

    fn edit(this: Gd<Self>, change: impl FnOnce(&mut Declared)) -> Gd<Self> {
        change(&mut this.bind().declared.borrow_mut());
        this
    }
}

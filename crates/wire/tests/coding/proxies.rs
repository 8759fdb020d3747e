use std::marker::PhantomData;

use surefoot_wire::{Schema, Text, Wire};

use crate::samples::{codec, seen_through};

#[derive(Wire)]
struct Name(Text<4>);

impl From<String> for Name {
    fn from(name: String) -> Self {
        Self(Text::truncated(&name))
    }
}

impl From<Name> for String {
    fn from(name: Name) -> Self {
        name.0.to_string()
    }
}

#[derive(Debug, PartialEq)]
struct Sword;

#[derive(Debug, PartialEq)]
struct Handle<T>(u16, PhantomData<T>);

impl<T> Clone for Handle<T> {
    fn clone(&self) -> Self {
        self.0.into()
    }
}

impl<T> From<u16> for Handle<T> {
    fn from(index: u16) -> Self {
        Self(index, PhantomData)
    }
}

impl<T> From<Handle<T>> for u16 {
    fn from(handle: Handle<T>) -> Self {
        handle.0
    }
}

#[test]
fn a_field_travels_as_its_proxy_with_the_other_options() {
    #[derive(Wire, Debug, PartialEq)]
    struct Item {
        #[wire(as = Name)]
        name: String,
        #[wire(as = u16, bits = 4)]
        model: Handle<Sword>,
    }
    #[derive(Wire)]
    struct Plain {
        name: Text<4>,
        #[wire(bits = 4)]
        model: u16,
    }
    assert_eq!(Schema::of::<Item>(), Schema::of::<Plain>());
    let (seen, report) = seen_through(&codec::<Item>(), &Item { name: "Excalibur".into(), model: 20.into() });
    assert_eq!(seen, Item { name: "Exca".into(), model: 15.into() });
    assert_eq!(report.unwrap(), "`model` is 20, outside 0 to 15");
}

#[test]
fn a_type_parameter_behind_a_proxy_need_not_be_wire() {
    #[derive(Wire, Debug, PartialEq)]
    enum Hand<T, U> {
        Empty([U; 1]),
        Holding(#[wire(as = u16)] Handle<T>),
    }
    let hand = Hand::<Sword, u8>::Holding(7.into());
    assert_eq!(hand.to_word_vec(), [1, 0, 7]);
    assert_eq!(Hand::load(&[1, 0, 7]), hand);
}

//! A command as a script's integer.

use surefoot::wire::{BitReader, BitWriter, Codec, Schema, Space, Wire};

use crate::report::Outcome;

pub(crate) struct Encoding {
    commands: Codec,
}

impl Encoding {
    pub(super) fn of<C: Wire>() -> Self {
        let command = Schema::of::<C>().expect("it is the library's");
        Self { commands: Codec::new(command, &Space::default()).expect("a command has no position") }
    }

    /// As the wire has it, which takes at most 61 bits. The idle command is 0.
    pub(super) fn pack(&self, command: impl Wire) -> i64 {
        let (layout, mut bytes) = (self.commands.shared(), Vec::new());
        let (idle, mut codes) = (vec![0; layout.columns()], vec![0; layout.columns()]);
        // A command is in range from when it is made.
        _ = self.commands.quantise(&command.to_word_vec(), &mut codes);
        layout.write(&idle, &codes, &mut BitWriter::new(&mut bytes));
        bytes.iter().rfold(0, |packed, &byte| packed << 8 | i64::from(byte))
    }

    pub(super) fn unpack<C: Wire + Copy>(&self, packed: i64) -> Outcome<C> {
        let (mut codes, mut words) = (vec![0; self.commands.shared().columns()], vec![0; C::WORDS]);
        let read = self.commands.shared().read(&mut codes, &mut BitReader::new(&packed.to_le_bytes()));
        self.commands.dequantise(&codes, &mut words);
        let command = Some(C::load(&words)).filter(|command| read.is_ok() && self.pack(*command) == packed);
        command.ok_or_else(|| format!("{packed} is no command of this kind of character").into())
    }
}

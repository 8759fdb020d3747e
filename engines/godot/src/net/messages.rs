//! Channels of dictionaries, text and bytes.

use std::any::Any;

use godot::prelude::*;
use surefoot::net::{Channel, Client, ClientId, Delivery, Direction, Protocol, Server};
use surefoot::wire::{Record, Value};

use super::client_id;
use super::layout::Layout;
use super::plan::Input;
use super::schema::SurefootSchema;
use super::session::Session;
use crate::report::{Outcome, alive, emit, refuse};

#[derive(Clone)]
pub(super) struct Declaration {
    pub(super) name: StringName,
    pub(super) contents: Variant,
    pub(super) direction: Direction,
    pub(super) delivery: Delivery,
    pub(super) validator: Option<Callable>,
}

pub(super) struct Lane {
    pub(super) name: StringName,
    direction: Direction,
    form: Form,
    validator: Option<Callable>,
}

enum Form {
    Fields(Channel<Record>, Layout),
    Text(Channel<String>),
    Bytes(Channel<Vec<u8>>),
}

/// Runs `$work` with the lane's channel, and with how its messages become a script's values and come from them.
macro_rules! typed {
    ($lane:expr, |$channel:ident, $show:ident, $take:ident| $work:expr) => {
        match &$lane.form {
            Form::Fields($channel, layout) => {
                let $show = |record: Record| layout.unpack(record.words()).to_variant();
                let $take = |value: &Variant| -> Outcome<Record> {
                    let mut words = layout.blank();
                    layout.pack(&value.try_to().map_err(|_| "its messages are dictionaries")?, &mut words)?;
                    Ok(Record::from_words(&words))
                };
                $work
            }
            Form::Text($channel) => {
                let $show = |text: String| text.to_variant();
                let $take = |value: &Variant| -> Outcome<String> {
                    Ok(value.try_to_relaxed::<GString>().map_err(|_| "its messages are strings")?.to_string())
                };
                $work
            }
            Form::Bytes($channel) => {
                let $show = |bytes: Vec<u8>| PackedByteArray::from(bytes).to_variant();
                let $take = |value: &Variant| -> Outcome<Vec<u8>> {
                    Ok(value.try_to::<PackedByteArray>().map_err(|_| "its messages are packed byte arrays")?.to_vec())
                };
                $work
            }
        }
    };
}

impl Lane {
    /// `index` is its place among the lanes of `net`.
    pub(super) fn new(
        declaration: &Declaration,
        protocol: &mut Protocol<Input>,
        net: InstanceId,
        index: usize,
    ) -> Outcome<Self> {
        let Declaration { name, contents, direction, delivery, validator } = declaration.clone();
        let (label, kind) = (name.to_string(), contents.try_to::<i32>().ok().and_then(VariantType::try_from_ord));
        let form = match (contents.try_to::<Gd<SurefootSchema>>(), kind) {
            (Ok(schema), _) => {
                let layout = Layout::new(None, schema.bind().fields())?;
                Form::Fields(protocol.add_declared_channel(&label, direction, delivery, layout.schema.clone())?, layout)
            }
            (_, Some(VariantType::STRING)) => Form::Text(protocol.add_text_channel(&label, direction, delivery)?),
            (_, Some(VariantType::PACKED_BYTE_ARRAY)) => {
                Form::Bytes(protocol.add_bytes_channel(&label, direction, delivery)?)
            }
            _ => return refuse("its contents must be a SurefootSchema, TYPE_STRING or TYPE_PACKED_BYTE_ARRAY"),
        };
        let lane = Self { name, direction, form, validator };
        if lane.validator.is_some() {
            // It holds an id, as the library wants it fit for any thread. The add-on uses only the main one.
            let is_valid = move |message: &dyn Any| {
                Session::of(net)
                    .is_some_and(|session| session.plan.lanes.get(index).is_some_and(|lane| lane.judge(message)))
            };
            typed!(lane, |channel, _show, _take| protocol.validate_with(*channel, move |message| is_valid(message))?);
        }
        Ok(lane)
    }

    /// Whether a message of the lane's own type is valid.
    fn judge(&self, message: &dyn Any) -> bool {
        typed!(self, |_channel, show, _take| message
            .downcast_ref()
            .cloned()
            .is_some_and(|own| self.accepts(&show(own))))
    }

    /// A faulty validator gives null, and so drops what it was asked about.
    fn accepts(&self, message: &Variant) -> bool {
        self.validator.as_ref().is_none_or(|validator| validator.call(std::slice::from_ref(message)).booleanize())
    }

    pub(super) fn send_up(&self, client: &mut Client<Input>, message: &Variant) -> Outcome {
        typed!(self, |channel, _show, take| Ok(client.send(*channel, &take(message)?)?))
    }

    /// To one client, or to all.
    pub(super) fn send_down(&self, server: &mut Server<Input>, to: Option<ClientId>, message: &Variant) -> Outcome {
        typed!(self, |channel, _show, take| match to {
            Some(client) => Ok(server.send(*channel, client, &take(message)?)?),
            None => Ok(server.broadcast(*channel, &take(message)?)?),
        })
    }

    /// A message between a listen server and its own player, as the receiver gets it, if it is valid.
    pub(super) fn carry_locally(&self, way: Direction, message: &Variant) -> Outcome<Option<Variant>> {
        if self.direction != way && self.direction != Direction::Both {
            return refuse("it does not go that way");
        }
        let carried = typed!(self, |_channel, show, take| show(take(message)?));
        Ok(Some(carried).filter(|carried| self.accepts(carried)))
    }

    pub(super) fn receive_up(&self, server: &mut Server<Input>) -> Vec<(ClientId, Variant)> {
        typed!(self, |channel, show, _take| {
            server.receive(*channel).into_iter().map(|(client, message)| (client, show(message))).collect()
        })
    }

    pub(super) fn receive_down(&self, client: &mut Client<Input>) -> Vec<Variant> {
        typed!(self, |channel, show, _take| client.receive(*channel).into_iter().map(show).collect())
    }
}

impl Session {
    pub(super) fn send_up(&self, channel: &StringName, message: &Variant) -> Outcome {
        self.on_lane(channel, |lane| match self.local.get().filter(|_| self.is_server) {
            Some(host) => {
                let Some(message) = lane.carry_locally(Direction::ToServer, message)? else { return Ok(()) };
                self.emit_later("message_from_client", vec![channel.to_variant(), host.to_variant(), message])
            }
            None => self.with_guest(|guest| lane.send_up(&mut guest.client, message)),
        })
    }

    /// To one client, or to all.
    pub(super) fn send_down(&self, to: Option<i64>, channel: &StringName, message: &Variant) -> Outcome {
        self.on_lane(channel, |lane| {
            let is_to_host = self.is_server && self.local.get().is_some_and(|host| to.is_none_or(|to| to == host));
            if is_to_host && let Some(message) = lane.carry_locally(Direction::ToClient, message)? {
                self.emit_later("message_from_server", vec![channel.to_variant(), message])?;
            }
            if is_to_host && to.is_some() {
                return Ok(());
            }
            self.with_server(|server| lane.send_down(server, to.map(client_id), message))
        })
    }

    fn on_lane(&self, channel: &StringName, send: impl FnOnce(&Lane) -> Outcome) -> Outcome {
        send(self.plan.lane(channel)?).map_err(|refusal| refusal.of(format_args!("the channel `{channel}`")))
    }

    fn emit_later(&self, signal: &'static str, arguments: Vec<Variant>) -> Outcome {
        let net = alive(&self.net).ok_or("the net manager has been freed")?.upcast();
        self.with_end(|_| {
            self.defer(move || emit(&net, signal, &arguments));
            Ok(())
        })
    }
}

//! What scripts do with a match's entities.

use std::rc::Rc;

use godot::global::Error;
use godot::prelude::*;
use surefoot::net::Tick;

use super::layout::seen_of;
use super::node::SurefootNet;
use super::roster::Member;
use super::session::Session;
use super::{client_id, entity_number, entity_of};
use crate::placement::Across;
use crate::report::{Outcome, Refusal, given, logged, report};

#[godot_api(secondary)]
impl SurefootNet {
    /// On a server: makes an entity, and returns its node or null. `properties` are set before it enters the tree. From
    /// then on, change it as any node, and free it to despawn it.
    #[func(gd_self)]
    fn spawn(this: Gd<Self>, prefab: StringName, owner: i64, properties: AnyDictionary) -> Option<Gd<Node>> {
        let session = this.bind().session();
        logged(
            session
                .and_then(|session| session.spawn(&prefab, owner, &properties))
                .map_err(|refusal| refusal.of("spawn")),
        )
    }

    /// On a server: says that an entity's last move was a jump, which nobody should blend. A character's always is.
    #[func(gd_self)]
    fn mark_teleported(this: Gd<Self>, entity: Variant) -> Error {
        let session = this.bind().session();
        report(session.and_then(|session| session.push_one(&*member(&session, &entity)?, true)))
    }

    /// On a server: gives an entity to a client, or to `NOBODY`.
    #[func(gd_self)]
    fn set_owner_id(this: Gd<Self>, entity: Variant, owner: i64) -> Error {
        let session = this.bind().session();
        report(session.and_then(|session| session.hand_over(&*member(&session, &entity)?, owner)))
    }

    /// Who owns the entity that a node is or is below. To a client, a listen server's player is `NOBODY`.
    #[func]
    fn get_owner_id(&self, node: Variant) -> i64 {
        self.find(&node).map_or(super::NOBODY, |member| member.owner.get())
    }

    /// Whether this machine's player owns the entity that a node is or is below.
    #[func]
    fn is_mine(&self, node: Variant) -> bool {
        self.get_local_id() != super::NOBODY && self.get_owner_id(node) == self.get_local_id()
    }

    /// The entity that a node is or is below, or null.
    #[func]
    fn find_entity(&self, node: Variant) -> Option<Gd<Node>> {
        Some(self.find(&node)?.avatar.node.clone())
    }

    /// The number by which every end knows an entity, or 0. That of a predicted spawn changes when it is confirmed.
    #[func]
    fn get_entity_id(&self, node: Variant) -> i64 {
        entity_number(self.find(&node).and_then(|member| member.id.get()))
    }

    /// The entity with that number, if this end has it.
    #[func]
    fn get_entity(&self, id: i64) -> Option<Gd<Node>> {
        self.session.as_ref()?.roster.node(entity_of(id)?)
    }

    /// The entities that a client owns.
    #[func]
    fn get_entities_of(&self, client: i64) -> Array<Gd<Node>> {
        self.session
            .iter()
            .flat_map(|session| session.owned_by(client))
            .map(|member| member.avatar.node.clone())
            .collect()
    }

    /// On a server: how often an entity is sent, beside others, when not all fit in the budget. It starts at 1.
    #[func]
    fn set_priority(&self, entity: Variant, priority: f32) -> Error {
        self.act(|session| {
            let id = member(session, &entity)?.id.get().ok_or("it is still being spawned")?;
            session.with_server(|server| Ok(server.set_priority(id, priority)?))
        })
    }

    /// On a server: where a spectator sees from, as a `Vector3` or a `Vector2`. Null goes back to its own entities.
    #[func]
    fn set_viewpoint(&self, client: i64, viewpoint: Variant) -> Error {
        let flat = || viewpoint.try_to::<Vector2>().map(|point| point.across().extend(0.0));
        let point =
            (!viewpoint.is_nil()).then(|| viewpoint.try_to::<Vector3>().map(Across::across).or_else(|_| flat()));
        self.act(|session| {
            let point = point.transpose().map_err(|_| "a viewpoint is a Vector3, a Vector2 or null")?;
            session.with_server(|server| Ok(server.set_viewpoint(client_id(client), point)?))
        })
    }

    /// On a server: puts the other entities where a client saw them, calls `test`, puts them back, and returns its result.
    /// `tick` is the step's, and `seen` came in its input. Characters and `interpolate` fields go back, so change those
    /// only afterwards.
    #[func(gd_self)]
    fn rewind(this: Gd<Self>, client: i64, tick: i64, seen: i64, test: Callable) -> Variant {
        let session = this.bind().session();
        logged(session.and_then(|session| session.rewind(client, Tick(tick as u64), seen_of(seen), &test)))
            .unwrap_or_default()
    }
}

impl SurefootNet {
    fn find(&self, node: &Variant) -> Option<Rc<Member>> {
        self.session.as_ref()?.roster.find(&given(node).ok()?)
    }
}

fn member(session: &Session, node: &Variant) -> Outcome<Rc<Member>> {
    let node = given(node)?;
    session.roster.find(&node).ok_or_else(|| Refusal::from("it is no entity").at(&node))
}

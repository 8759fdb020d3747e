//! Moving on the ground: along slopes and walls, up steps, and down again.

use arrayvec::ArrayVec;
use glam::Vec3;
use surefoot_collide::{Contact, math};

use super::footing::{Arrival, Footing};
use super::steer::steer;
use super::tolerance::{DROP_SKIN, MAX_SINK, MAX_SLIDES, NO_PROGRESS, SINK_SKIN, STEP_SLACK, UPRIGHT};
use super::{Mover, Planes, level, slide_along};

/// How a walk began, and what it has met since then or since it last stepped up.
struct Route {
    start: Vec3,
    wanted: Vec3,
    first_footing: Footing,
    is_fast: bool,
    footing: Footing,
    floors: ArrayVec<Vec3, { 2 + 8 + MAX_SLIDES }>,
    walls: ArrayVec<Vec3, { 8 + MAX_SLIDES }>,
    /// Whether a step or an edge lifted the body, which may then be above the ground.
    lifted: bool,
    was_blocked: bool,
}

impl Route {
    #[inline(always)]
    fn new(start: Vec3, wanted: Vec3, footing: Footing, is_fast: bool) -> Self {
        let (floors, walls) = (ArrayVec::new(), ArrayVec::new());
        Self {
            start,
            wanted,
            first_footing: footing,
            is_fast,
            footing,
            floors,
            walls,
            lifted: false,
            was_blocked: false,
        }
    }
}

impl Mover<'_> {
    #[inline]
    pub(super) fn walk(&mut self, dt: f32) {
        self.velocity.y = 0.0;
        if self.velocity != Vec3::ZERO && !self.stroll(dt) {
            self.find_a_way(dt);
        }
    }

    /// Most ticks go along one face and run into nothing. This does quickly what `find_a_way` would do then.
    #[inline(always)]
    fn stroll(&mut self, dt: f32) -> bool {
        let ([floor], Some(footing)) = (&self.contacts[..], &self.footing) else { return false };
        if floor.on_edge || footing.on_edge || !self.rules.is_walkable(floor) {
            return false;
        }
        let (start, steered) = (self.at, steer(self.velocity, &[floor.normal], &[], false));
        if level(steered * dt).length_squared() < self.rules.skin * self.rules.skin || !self.glide(steered * dt) {
            return false;
        }
        match &self.contacts[..] {
            [floor] if !floor.on_edge && self.rules.is_walkable(floor) => self.footing = Some(Footing::on(floor)),
            _ => self.end_stroll(start, steered),
        }
        true
    }

    /// The floor has ended, or falls away.
    #[inline(never)]
    fn end_stroll(&mut self, start: Vec3, steered: Vec3) {
        let Some(footing) = self.footing else { return };
        self.end_walk(&Route::new(start, self.velocity, footing, self.is_fast()), steered, self.at - start);
    }

    #[inline(never)]
    fn find_a_way(&mut self, dt: f32) {
        let Some(footing) = self.footing else { return };
        let mut route = Route::new(self.at, self.velocity, footing, self.is_fast());
        let steered = self.follow(&mut route, dt);
        self.velocity = level(steered);

        let moved = self.at - route.start;
        let distance = level(moved).length();
        if distance < NO_PROGRESS {
            self.at = route.start;
            return;
        }
        if distance < self.rules.skin && footing.on_edge && moved.y <= 0.0 && !route.is_fast && !route.was_blocked {
            self.sink_onto_edge(moved);
        }
        self.touch();
        self.end_walk(&route, steered, moved);
    }

    /// Finds the ground again after a walk that went as far as `planned`.
    #[inline(always)]
    fn end_walk(&mut self, route: &Route, steered: Vec3, planned: Vec3) {
        let &Route { start, wanted, first_footing: footing, is_fast: fast, .. } = route;
        let (planned, climb) = (level(planned), math::max(0.0, planned.y));
        let distance = planned.length();
        if fast && !route.lifted {
            self.keep_ground_or_launch(steered);
        } else {
            let sunk = if route.footing.on_edge { math::max(0.0, route.footing.point.y - self.at.y) } else { 0.0 };
            let below_start = if fast { self.rules.skin } else { self.rules.snap_depth(distance) - sunk };
            self.snap(climb + below_start, distance, route.lifted);
        }

        let Some(now) = self.footing else { return };
        let only_slid = !route.walls.is_empty() && !route.was_blocked;
        let moved = self.at - start;
        let came_back = moved.dot(planned) <= 0.0 || (route.lifted && route.was_blocked && moved.dot(wanted) <= 0.0);
        if came_back || (only_slid && self.would_turn_back(wanted, steered, now.normal)) {
            // The skin or a failed step has pushed it back as far as it came, or the next tick would. Doing that again and
            // again would shake.
            (self.at, self.velocity) = (start, Vec3::ZERO);
            self.touch();
            self.footing = Some(footing);
        } else if route.lifted
            || now.on_edge
            || footing.on_edge
            || footing.height_of(now.point) < -self.rules.snap_depth(distance) / 2.0
        {
            self.events.stepped += self.at.y - start.y;
        }
    }

    /// Closes the gap that a level move off an edge has opened. A creep would otherwise stay in touch for several ticks
    /// and then drop all at once, again and again. The contacts from before the move tell the room, which saves a query.
    #[cold]
    fn sink_onto_edge(&mut self, moved: Vec3) {
        let skin = self.rules.skin;
        let below = || self.contacts.iter().filter(|contact| contact.normal.y > UPRIGHT);
        let flattest = below().map(|contact| contact.normal).reduce(|a, b| if b.y > a.y { b } else { a });
        let Some(edge) = flattest.filter(|edge| edge.dot(moved) > 0.0) else { return };
        let room = below().map(|contact| {
            let holds = contact.normal == edge || self.rules.is_walkable(contact);
            (contact.gap + moved.dot(contact.normal) - if holds { skin } else { skin * SINK_SKIN }) / contact.normal.y
        });
        self.at.y -= math::max(0.0, room.fold(skin * MAX_SINK, math::min));
    }

    /// Goes as far as the time allows, and returns the velocity along the floor at the end.
    #[inline]
    fn follow(&mut self, route: &mut Route, mut time: f32) -> Vec3 {
        let (mut steered, mut blocked) = (Vec3::ZERO, None);
        for _ in 0..MAX_SLIDES {
            let stepped_up = match blocked.take() {
                Some(contact) => self.meet(&contact, true, route),
                None => self.meet_contacts(route),
            };
            if stepped_up {
                continue;
            }
            steered = steer(self.velocity, &route.floors, &route.walls, route.footing.on_edge);
            if steered != Vec3::ZERO {
                blocked = self.move_until_blocked(steered, &mut time);
            }
            if blocked.is_none() {
                break;
            }
            route.was_blocked = true;
        }
        steered
    }

    /// Whether a slide has passed a bend in the foot of its wall, beyond which the same wish leads the other way.
    fn would_turn_back(&self, wanted: Vec3, steered: Vec3, ground_normal: Vec3) -> bool {
        let (mut floors, mut walls) = (ArrayVec::<Vec3, 8>::new(), ArrayVec::<Vec3, 8>::new());
        for contact in self.contacts.iter() {
            if self.rules.is_walkable(contact) { &mut floors } else { &mut walls }.push(contact.normal);
        }
        let floors = if floors.is_empty() { &[ground_normal] } else { &floors[..] };
        level(steer(wanted, floors, &walls, false)).dot(steered) < 0.0
    }

    /// Starts the route afresh from what the body touches. Returns whether it stepped up.
    #[inline]
    fn meet_contacts(&mut self, route: &mut Route) -> bool {
        route.floors.clear();
        route.walls.clear();
        for index in 0..self.contacts.len() {
            let contact = self.contacts[index];
            if self.meet(&contact, self.velocity.dot(contact.normal) < 0.0, route) {
                return true;
            }
        }
        if route.floors.is_empty() {
            route.floors.push(route.footing.normal);
        }
        false
    }

    /// Takes a contact as a floor, a step or a wall. Returns whether it stepped up.
    #[inline(always)]
    fn meet(&mut self, contact: &Contact, pushes_into: bool, route: &mut Route) -> bool {
        let in_reach = || route.footing.height_of(contact.point) <= self.rules.step_height + STEP_SLACK;
        if self.rules.is_walkable(contact) && (!contact.on_edge || in_reach()) {
            route.floors.push(contact.normal);
            if pushes_into && contact.on_edge {
                route.lifted = true;
            } else if pushes_into {
                route.footing = Footing::on(contact);
            }
            return false;
        }
        if pushes_into && in_reach() && self.step_up(contact, route) {
            return true;
        }
        if pushes_into {
            self.report(contact, self.velocity);
        }
        route.walls.push(contact.normal);
        false
    }

    /// Lifts the body level with the top of a step, from where it goes straight on.
    fn step_up(&mut self, contact: &Contact, route: &mut Route) -> bool {
        let floor = contact.point.y - route.footing.height_of(contact.point);
        let Some(top) = self.top_behind(contact, floor + self.rules.step_height) else { return false };
        let mut rise = top.point.y + self.rules.skin - self.at.y;
        if rise > 0.0 {
            rise *= self.trace(Vec3::Y * rise).map_or(1.0, |(fraction, _)| fraction);
        }
        if rise < self.rules.skin / 2.0 {
            return false;
        }
        self.at.y += rise;
        self.touch();
        (route.footing, route.lifted) = (Footing::on_step(&top), true);
        true
    }

    /// Too fast to follow the ground down: where it falls away, the character goes straight on.
    fn keep_ground_or_launch(&mut self, steered: Vec3) {
        self.find_footing(Arrival::Walking);
        self.footing.take_if(|footing| footing.on_edge && steered.y > 0.0);
        if self.footing.is_none() {
            self.velocity = steered.normalize_or_zero() * self.velocity.length();
        }
    }

    /// Finds the ground up to `depth` below. Steep faces on the way down may push the body aside by `leeway`.
    #[inline]
    fn snap(&mut self, depth: f32, leeway: f32, lifted: bool) {
        let stands = if lifted { self.find_walkable_footing() } else { self.find_footing(Arrival::Walking) };
        if !stands {
            self.drop_to_ground(depth, leeway);
        }
    }

    pub(super) fn drop_to_ground(&mut self, depth: f32, leeway: f32) {
        let from = self.at;
        let mut slopes = Planes::new();
        for _ in 0..3 {
            let left = depth - (from.y - self.at.y);
            let way = slide_along(Vec3::NEG_Y, &slopes);
            if left <= 0.0 || way.y >= 0.0 {
                break;
            }
            let (motion, margin) = (way * (left / -way.y), self.margin(DROP_SKIN));
            let Some(hit) = self.nearby.sweep(self.body, self.at, motion, margin) else { break };
            let contact = hit.contact(margin);
            self.at += motion * hit.fraction;
            if level(self.at - from).length() > leeway {
                break;
            }
            if self.rules.is_walkable(&contact) {
                self.at.y += (self.rules.skin - margin) / contact.normal.y;
            }
            self.touch();
            if self.find_footing(Arrival::Walking) {
                return;
            }
            slopes.push(contact);
        }
        if self.at != from {
            self.at = from;
            self.touch();
        }
    }
}

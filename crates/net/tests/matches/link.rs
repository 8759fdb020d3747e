use std::time::Duration;

use surefoot_net::{Conditions, Link};

use crate::harness::{Match, chaos, link};

/// Sends a numbered datagram every 10 ms, and returns each arrival's number and delay in milliseconds.
fn arrivals(conditions: Conditions, seed: u64) -> Vec<(u16, u64)> {
    let (mut link, mut arrived) = (Link::new(conditions, seed).unwrap(), Vec::new());
    for millis in 0..101_000 {
        let now = Duration::from_millis(millis);
        if millis % 10 == 0 && millis < 100_000 {
            link.send(now, &((millis / 10) as u16).to_le_bytes());
        }
        while let Some(bytes) = link.receive(now) {
            let number = u16::from_le_bytes(bytes.try_into().unwrap());
            arrived.push((number, millis - u64::from(number) * 10));
        }
    }
    arrived
}

#[test]
fn a_plain_delay_delivers_everything_once_and_in_order() {
    assert!(arrivals(link(100, 0, 0.0), 1).into_iter().eq((0..10_000).map(|number| (number, 50))));
}

#[test]
fn each_fault_comes_at_its_rate() {
    assert!((7800..8200).contains(&arrivals(link(0, 0, 0.2), 1).len()));

    let delays: Vec<_> = arrivals(link(100, 20, 0.0), 1).iter().map(|&(_, delay)| delay).collect();
    assert_eq!((delays.iter().min(), delays.iter().max()), (Some(&31), Some(&70)));

    let mut conditions = Conditions::default();
    conditions.duplication = 0.1;
    assert!((10_850..11_150).contains(&arrivals(conditions, 1).len()));

    (conditions.duplication, conditions.reordering) = (0.0, 0.1);
    let overtaken = arrivals(conditions, 1).windows(2).filter(|pair| pair[1].0 < pair[0].0).count();
    assert!((750..1150).contains(&overtaken));
}

#[test]
fn a_seed_repeats_a_whole_match_and_another_seed_does_not() {
    let outcome = |seed| {
        let mut game = Match::of(crate::toy::Toy::new(|_| {}), 3, chaos(0.3), seed);
        (game.play(5.0).server.stats(), game.bots[2].client.stats(), game.runner(1))
    };
    assert_eq!(outcome(1), outcome(1));
    assert_ne!(outcome(1), outcome(2));
}

#[test]
fn impossible_conditions_are_refused_and_an_unread_link_is_bounded() {
    assert_eq!(Link::new(link(0, 0, 20.0), 1).unwrap_err().to_string(), "`loss` is 20.0, but must be 0.0 to 1.0");
    assert!(Link::new(link(0, 0, f64::NAN), 1).is_err() && Link::new(link(u64::MAX, 0, 0.0), 1).is_err());

    let mut link = Link::new(Conditions::default(), 1).unwrap();
    (0..20_000).for_each(|_| link.send(Duration::ZERO, &[1]));
    assert_eq!(std::iter::from_fn(|| link.receive(Duration::ZERO).map(drop)).count(), 16_384);
}

#[test]
fn burst_loss_loses_the_same_share_in_outages_of_the_mean_length() {
    let mut conditions = Conditions::from_round_trip(Duration::ZERO, Duration::ZERO, 0.2);
    conditions.burst = Duration::from_millis(100);
    let mut link = Link::new(conditions, 1).unwrap();
    let arrives = |now| {
        link.send(now, &[0]);
        link.receive(now).is_some()
    };
    let arrived: Vec<bool> = (0..1_000_000).map(Duration::from_millis).map(arrives).collect();
    let outages: Vec<usize> = arrived.chunk_by(|a, b| a == b).filter(|run| !run[0]).map(<[bool]>::len).collect();
    let lost: usize = outages.iter().sum();
    assert!(
        (190_000..210_000).contains(&lost) && (95..105).contains(&(lost / outages.len())),
        "{lost} in {}",
        outages.len()
    );

    link.send(Duration::MAX, &[0]);
    conditions.burst = Duration::from_nanos(1);
    assert!(Link::new(conditions, 1).is_err());
}

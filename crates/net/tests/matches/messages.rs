use std::time::Duration;

use surefoot_net::Delivery::{Latest, Ordered, Unordered, Unreliable};
use surefoot_net::wire::{Field, Record, SchemaBuilder, Text, Wire};
use surefoot_net::*;

use crate::harness::{Match, chaos, link};
use crate::toy::Toy;

const BOT: ClientId = ClientId(0);

#[derive(Wire, Clone, Copy, Debug, PartialEq)]
struct Order {
    #[wire(bits = 4)]
    slot: u8,
    target: Option<Entity>,
    note: Text<12>,
}

fn with_channel<M>(
    conditions: Conditions,
    add: impl FnOnce(&mut Toy) -> Result<Channel<M>, Error>,
) -> (Match, Channel<M>) {
    let mut toy = Toy::new(|_| {});
    let channel = add(&mut toy).unwrap();
    let mut game = Match::of(toy, 1, link(0, 0, 0.0), 1);
    game.play(0.5).set_link(conditions);
    game.play(2.0);
    (game, channel)
}

fn bytes(delivery: Delivery, conditions: Conditions) -> (Match, Channel<Vec<u8>>) {
    with_channel(conditions, |toy| toy.protocol.add_bytes_channel("bytes", Direction::Both, delivery))
}

/// Every seventh takes several datagrams.
fn numbered(number: u16) -> Vec<u8> {
    number.to_le_bytes().repeat(if number.is_multiple_of(7) { 1500 } else { 1 })
}

/// Sends 300 each way, and returns the numbers that came down and up.
fn trade(delivery: Delivery, conditions: Conditions) -> [Vec<u16>; 2] {
    let (mut game, channel) = bytes(delivery, conditions);
    let (mut got, mut frame) = ([Vec::new(), Vec::new()], 0);
    game.play_with(60.0, |game| {
        if frame % 6 == 0 && frame < 1800 {
            game.server.send(channel, BOT, &numbered(frame / 6)).unwrap();
            game.bots[0].client.send(channel, &numbered(frame / 6)).unwrap();
        }
        frame += 1;
        got[0].extend(game.bots[0].client.receive(channel));
        got[1].extend(game.server.receive(channel).into_iter().map(|(_, message)| message));
    });
    assert_eq!((game.server.pending(channel, BOT), game.bots[0].client.pending(channel)), (0, 0));
    assert_eq!(game.server.stats().traffic.throttled + game.server.stats().traffic.malformed, 0);
    got.map(|messages| {
        let number = |message: &Vec<u8>| u16::from_le_bytes([message[0], message[1]]);
        assert!(messages.iter().all(|message| *message == numbered(number(message))));
        messages.iter().map(number).collect()
    })
}

#[test]
fn ordered_messages_come_once_and_in_order() {
    assert!(trade(Ordered, chaos(0.5)).into_iter().all(|got| got.into_iter().eq(0..300)));
}

#[test]
fn unordered_messages_come_once_and_do_not_wait_for_each_other() {
    for mut got in trade(Unordered, chaos(0.5)) {
        assert!(!got.is_sorted());
        got.sort();
        assert!(got.into_iter().eq(0..300));
    }
}

#[test]
fn unreliable_messages_come_whole_at_most_once_and_are_not_resent() {
    for mut got in trade(Unreliable, chaos(0.3)) {
        got.sort();
        assert!((160..230).contains(&got.len()) && got.is_sorted_by(|a, b| a < b), "{got:?}");
        assert!(got.iter().any(|number| number.is_multiple_of(7)));
    }
    assert!(trade(Unreliable, link(100, 0, 0.0)).into_iter().all(|got| got.into_iter().eq(0..300)));
}

#[test]
fn latest_messages_never_go_back_and_the_last_one_arrives() {
    for got in trade(Latest, chaos(0.5)) {
        assert!(got.len() < 200 && got.is_sorted_by(|a, b| a < b) && got.last() == Some(&299), "{got:?}");
    }
    let (mut game, channel) = bytes(Latest, link(0, 0, 0.0));
    (0..10).for_each(|number| game.play(0.1).server.send(channel, BOT, &vec![number]).unwrap());
    assert_eq!(game.play(0.1).bots[0].client.receive(channel), [[9]]);
}

#[test]
fn the_messages_of_a_tick_share_a_datagram_and_silence_costs_none() {
    let (mut game, channel) = bytes(Ordered, link(50, 0, 0.0));
    let before = game.server.stats();
    (0..200).for_each(|number| game.server.send(channel, BOT, &vec![number]).unwrap());
    let after = game.play(0.999).server.stats();
    assert_eq!(after.traffic.datagrams_sent - before.traffic.datagrams_sent, 20 + 1);
    assert_eq!((after.messages.bytes_sent, after.messages.resent), (401, 0));
    assert_eq!(game.bots[0].client.receive(channel).len(), 200);
}

#[test]
fn the_largest_and_the_empty_message_cross_a_bad_link_and_a_larger_is_refused() {
    let (mut game, channel) = bytes(Ordered, chaos(0.2));
    let largest: Vec<u8> = (0..1 << 16).map(|place| (place % 251) as u8).collect();
    let client = &mut game.bots[0].client;
    client.send(channel, &largest).and(client.send(channel, &Vec::new())).unwrap();
    let error = client.send(channel, &vec![0; 65_537]).unwrap_err();
    assert_eq!(error.to_string(), "the message has 65537 bytes, but `max_message` is 65536");
    assert!(game.play(3.0).server.receive(channel).is_empty(), "it should go up at 16 KiB a second");
    assert_eq!(game.play(6.0).server.receive(channel), [(BOT, largest), (BOT, Vec::new())]);
}

#[test]
fn a_receiver_that_takes_nothing_fills_the_senders_queue_and_nothing_is_lost() {
    let (mut game, channel) = bytes(Ordered, chaos(0.1));
    let mut sent = 0u16;
    let mut fill = |game: &mut Match| {
        let before = sent;
        game.play_with(15.0, |game| {
            while game.server.send(channel, BOT, &sent.to_le_bytes().repeat(500)).is_ok() {
                sent += 1;
            }
        });
        sent - before
    };
    assert!((490..750).contains(&fill(&mut game)));
    let before = game.server.stats().messages.bytes_sent;
    assert_eq!(fill(&mut game), 0);
    assert!(game.server.stats().messages.bytes_sent - before < 15 * 6000, "it should only be probing");
    let error = game.server.broadcast(channel, &vec![0; 1000]).unwrap_err();
    assert!(matches!(&error, Error::QueueFull { channel, clients, .. } if channel == "bytes" && *clients == [BOT]));

    let mut got = Vec::new();
    game.play_with(15.0, |game| got.extend(game.bots[0].client.receive(channel)));
    assert!(got.into_iter().eq((0..sent).map(|number| number.to_le_bytes().repeat(500))));
}

#[test]
fn incomplete_unreliable_messages_are_bounded_in_count_and_age() {
    let (mut game, channel) = bytes(Unreliable, link(0, 0, 0.0));
    game.set_link(link(0, 0, 1.0));
    let halves = |game: &mut Match| {
        game.server.send(channel, BOT, &vec![5; 1500]).unwrap();
        game.now += Duration::from_millis(50);
        game.server_frame();
        let all = std::iter::from_fn(|| game.server.poll_datagram(BOT).map(<[u8]>::to_vec));
        <[Vec<u8>; 2]>::try_from(all.filter(|datagram| datagram.len() > 300).collect::<Vec<_>>()).unwrap()
    };
    let messages: Vec<_> = (0..20).map(|_| halves(&mut game)).collect();
    let (now, client) = (game.now, &mut game.bots[0].client);
    messages.iter().for_each(|[first, _]| client.handle_datagram(now, first));
    assert_eq!(client.stats().messages.dropped, 4);
    client.handle_datagram(now, &messages[19][1]);
    assert_eq!(client.receive(channel).len(), 1);

    let now = game.play(2.1).now;
    let client = &mut game.bots[0].client;
    client.handle_datagram(now, &messages[18][1]);
    assert_eq!((client.receive(channel).len(), client.stats().messages.dropped), (0, 19));
}

#[test]
fn direction_is_enforced_by_the_sender_and_by_the_receiver() {
    let (mut game, news) =
        with_channel(link(0, 0, 0.0), |toy| toy.protocol.add_text_channel("news", Direction::ToClient, Ordered));
    let text = "you have won".to_owned();
    assert_eq!(game.bots[0].client.send(news, &text).unwrap_err().to_string(), "channel `news` goes the other way");

    game.bots[0].tap = Some(Vec::new());
    game.server.broadcast(news, &text).unwrap();
    let tap = game.play(0.1).bots[0].tap.take().unwrap();
    assert_eq!(game.bots[0].client.receive(news), [text]);
    let echo = tap.iter().find(|datagram| datagram[0] & 7 == 6).unwrap();
    game.server.handle_datagram(game.now, BOT, echo);
    assert_eq!((game.server.receive(news).len(), game.server.stats().traffic.malformed), (0, 1));
}

#[test]
fn a_message_is_checked_against_its_declaration_and_validated_before_the_game_sees_it() {
    let (mut game, orders) = with_channel(chaos(0.2), |toy| {
        let orders = toy.protocol.add_channel::<Order>("orders", Direction::ToServer, Ordered)?;
        toy.protocol.validate_with(orders, |order| order.slot < 10).map(|()| orders)
    });
    let order = |slot| Order { slot, target: Some(game.runner(0).0), note: Text::truncated("höld fire") };
    let [good, invalid, too_wide] = [9, 10, 16].map(order);
    let client = &mut game.bots[0].client;
    [invalid, good].iter().for_each(|order| client.send(orders, order).unwrap());
    assert_eq!(client.send(orders, &too_wide), Err(Error::OutOfRange("`slot` is 16, outside 0 to 15".to_owned())));
    assert_eq!(game.play(3.0).server.receive(orders), [(BOT, good)]);
    let stats = game.server.stats().messages;
    assert_eq!((stats.received, stats.invalid), (1, 1));
}

#[test]
fn what_is_sent_before_joining_or_just_before_leaving_arrives() {
    let mut toy = Toy::new(|_| {});
    let chat = toy.protocol.add_text_channel("chat", Direction::Both, Unreliable).unwrap();
    let mut game = Match::of(toy, 1, link(100, 0, 0.0), 1);
    let [hello, bye] = ["hello", "bye"].map(str::to_owned);
    assert_eq!(game.server.send(chat, BOT, &hello), Err(Error::UnknownClient(BOT)));
    game.bots[0].client.send(chat, &hello).unwrap();
    game.play(1.0).bots[0].client.send(chat, &bye).unwrap();
    game.play(0.2).server.disconnect(BOT);
    assert_eq!(game.server.receive(chat), [(BOT, hello), (BOT, bye.clone())]);
    assert_eq!(game.server.stats().messages.received, 2);
    game.bots[0].client.disconnect();
    assert_eq!(game.bots[0].client.send(chat, &bye), Err(Error::Disconnected));
}

#[test]
fn a_stuck_or_busy_channel_does_not_hold_up_another() {
    let mut toy = Toy::new(|_| {});
    let files = toy.protocol.add_bytes_channel("files", Direction::ToClient, Ordered).unwrap();
    let chat = toy.protocol.add_text_channel("chat", Direction::ToClient, Ordered).unwrap();
    let mut game = Match::of(toy, 1, link(50, 0, 0.0), 1);
    game.play(1.0);
    for _ in 0..60 {
        while game.server.broadcast(files, &vec![0; 60_000]).is_ok() {}
        game.server.broadcast(chat, &"hi".to_owned()).unwrap();
        assert_eq!(game.play(0.15).bots[0].client.receive(chat), ["hi"]);
    }
}

/// Ids that follow from Rust's types, or from addresses, would differ between builds and processes.
#[test]
fn a_channel_is_named_on_the_wire_by_its_declaration_alone() {
    #[derive(Wire)]
    struct Vote {
        #[wire(bits = 5)]
        map: u8,
    }
    let mut schema = SchemaBuilder::new();
    schema.add::<u8>(Field::new("map").bits(5));
    let schema = schema.build().unwrap();
    let (map, mut record) = (schema.key::<u8>("map").unwrap(), Record::new(&schema));
    record.set(map, &21);

    let [mut typed, mut declared, mut other] = [(); 3].map(|()| Protocol::<()>::new(Settings::default()).unwrap());
    let votes = typed.add_channel::<Vote>("votes", Direction::Both, Ordered).unwrap();
    let records = declared.add_declared_channel("votes", Direction::Both, Ordered, schema).unwrap();
    let foreign = other.add_channel::<Vote>("votes", Direction::Both, Latest).unwrap();
    let (mut server, mut client, mut stranger) = (Server::new(&typed), Client::new(&declared), Client::new(&other));
    client.send(records, &record).unwrap();
    [BOT, ClientId(1)].into_iter().for_each(|id| server.connect(id).unwrap());
    for now in (0..30).map(|frame| Duration::from_millis(10 * frame)) {
        while server.next_tick(now) || client.next_tick(now, |_| ()) {}
        server.exchange_locally(now, BOT, &mut client);
        server.exchange_locally(now, ClientId(1), &mut stranger);
    }
    assert_eq!(server.receive(votes)[0].1.map, 21);
    assert!(matches!(stranger.status(), Status::Refused(why) if why.to_string() == "channel `votes` differs"));
    assert_eq!(server.broadcast(foreign, &Vote { map: 0 }), Err(Error::UnknownChannel));

    let hello = Client::new(&typed).poll_datagram(Duration::ZERO).map(xxhash_rust::xxh3::xxh3_64);
    assert_eq!(hello, Some(3_315_637_154_019_720_917));
}

#[test]
fn a_latest_channel_that_is_fed_every_tick_delivers_something() {
    let mut toy = Toy::new(|_| {});
    let board = toy.protocol.add_bytes_channel("board", Direction::Both, Delivery::Latest).unwrap();
    let mut game = Match::of(toy, 1, link(50, 0, 0.0), 1);
    let mut got = [0, 0];
    game.play(1.0).play_with(2.0, |game| {
        game.server.broadcast(board, &vec![1; 3000]).unwrap();
        game.bots[0].client.send(board, &vec![1; 1300]).unwrap();
        _ = (game.server.receive(board), game.bots[0].client.receive(board));
    });
    game.play_with(20.0, |game| {
        game.server.broadcast(board, &vec![1; 3000]).unwrap();
        game.bots[0].client.send(board, &vec![1; 1300]).unwrap();
        got[0] += game.bots[0].client.receive(board).len();
        got[1] += game.server.receive(board).len();
    });
    assert!(got[0] > 0 && got[1] > 0, "down and up: {got:?}, {:?}", game.server.stats().messages);
}

#[test]
fn acknowledgements_do_not_starve_the_servers_messages() {
    let mut results = Vec::new();
    for (tick_rate, count, budget) in [(60, 1, 1000), (60, 3, 1000), (128, 1, 1000), (240, 1, 1500)] {
        let mut toy = Toy::new(|s| (s.budget, s.tick_rate, s.ticks_per_snapshot) = (budget, tick_rate, tick_rate / 20));
        let mut add = |name: &str, delivery| toy.protocol.add_channel::<u8>(name, Direction::Both, delivery).unwrap();
        let ups: Vec<_> = (0..count).map(|number| add(&format!("cursor {number}"), Delivery::Latest)).collect();
        let news = add("news", Delivery::Ordered);
        let mut game = Match::of(toy, 1, link(50, 0, 0.0), 1);
        game.frame_length = Duration::from_secs(1) / tick_rate;
        let chatter = |game: &mut Match| ups.iter().for_each(|&up| game.bots[0].client.send(up, &1).unwrap());
        game.play(1.0).play_with(5.0, chatter).server.broadcast(news, &7).unwrap();
        results.push(game.play_with(30.0, chatter).bots[0].client.receive(news).len());
    }
    assert_eq!(results, [1; 4]);
}

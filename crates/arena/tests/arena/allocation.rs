use surefoot_arena::Scatter;

use crate::*;

#[test]
fn a_steady_tick_of_moving_eating_refilling_and_sending_allocates_nothing() {
    let (settings, rng) = (ArenaSettings::with(|settings| settings.merge_time = 1.0), &mut rng(1));
    let (arena, motor) = (cluttered(&settings, rng), switching_motor(&settings));
    let (mut scatter, mut follower) = (Scatter::new(&settings).unwrap(), Scatter::new(&settings).unwrap());
    let (mut grid, mut players) = (arena.grid(), vec![blob(900.0); 20]);
    let commands: Vec<_> = players.iter().map(|_| random_commands(rng, 1000)).collect();
    let (mut meals, mut bytes, mut eaten) = (Vec::with_capacity(800), Vec::with_capacity(8000), 0);
    scatter.fill(&arena);
    let mut sent = Default::default();

    let mut play = |ticks: std::ops::Range<usize>| {
        for tick in ticks {
            for (id, (player, commands)) in players.iter_mut().zip(&commands).enumerate() {
                motor.step(player, commands[tick], &arena);
                grid.place(id, motor.rules().circle(player.iter().next().unwrap().1));
                meals.extend(scatter.grid().overlapping(grid.get(id).unwrap()).map(|(pellet, _)| pellet));
                eaten += meals.drain(..).filter(|&pellet| scatter.remove(pellet)).count();
            }
            scatter.refill(&arena);
            bytes.clear();
            sent = scatter.write_changes(sent, 8000, &mut bytes);
            follower.apply(&bytes).unwrap();
        }
    };
    assert!(allocation_counter::measure(|| play(0..1)).count_total > 0, "the first tick fills the grids");
    play(1..10);
    assert_eq!(allocation_counter::measure(|| play(10..1000)).count_total, 0);
    assert!(eaten > 100, "{eaten}");
}

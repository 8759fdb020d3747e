use surefoot::motion::{Command, Controller, Controller2d};
use surefoot::{
    ChangeError, LineOfSight, Players, Players2d, SetupError, arena, collide, level, motion, net, transport,
};

/// It fails by not compiling. An engine keeps these in resources that any thread may borrow.
#[test]
fn what_a_game_keeps_can_go_to_another_thread() {
    fn is_shareable<T: Send + Sync + 'static>() {}
    is_shareable::<(collide::World, collide::Scene, collide::Crowd, collide::Scene2d, collide::Crowd2d)>();
    is_shareable::<(level::Level, level::Level2d, motion::Sampler, arena::Arena, arena::Motor, arena::Scatter)>();
    is_shareable::<(net::Protocol<Command>, net::Server<Command>, net::Client<Command>, net::Recording)>();
    is_shareable::<(Players<Box<dyn Controller>>, Players2d<Box<dyn Controller2d>>, LineOfSight)>();
    is_shareable::<(transport::UdpServer, transport::UdpClient, transport::Error, net::Error, net::RecordingError)>();
    is_shareable::<(SetupError, ChangeError, level::LoadError, motion::SettingsError, collide::ShapeError)>();
}

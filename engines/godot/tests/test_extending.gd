extends "suite.gd"

const CART := """extends SurefootController3D
@export var top_speed := 12.0
var kept: SurefootDrive3D
var wall := {}
func _drive(drive: SurefootDrive3D) -> void:
	kept = drive
	wall = drive.probe(drive.position + Vector3.UP, Vector3(0, 0, -500))
	drive.set_data(0, move_toward(drive.get_data(0), top_speed * drive.get_movement().y, 6.0 * drive.get_delta()))
	drive.move(-drive.get_look().z * drive.get_data(0))
"""
const FALLER := """extends SurefootController2D
func _drive(drive: SurefootDrive2D) -> void:
	drive.velocity = Vector2(90.0 * drive.get_movement().x, 0.0 if drive.is_on_floor() else 300.0)
	drive.move()
"""


func _ruled() -> SurefootWorld3D:
	return with(floored_3d(), {"rulebook": SurefootRulebook.new()})


func test_a_surface_and_a_modifier_act_by_name() -> void:
	var world := _ruled()
	var player := walker(world)
	var surfaces := record(player.surface_changed)
	world.get_child(0).add_to_group("surface_mud")
	player.set_command(Vector2(0, 1), 0, 0)
	run(world, 60)
	near(player.velocity.length(), 7.0)
	same(surfaces, [[&"mud"]])
	var surface_list := world.rulebook.surfaces
	surface_list[&"mud"] = with(SurefootSurface.new(), {"speed": 0.5})
	run(world, 60)
	near(player.velocity.length(), 3.5)
	world.rulebook.modifiers[&"stun"] = with(SurefootModifier.new(), {"deny_move": true, "ticks": 60})
	check(player.apply_modifier(&"stun"))
	run(world, 50)
	same([player.velocity.length(), player.get_modifiers()], [0.0, [&"stun"]])
	surface_list[&"mud"].speed = 0.8
	run(world, 70)
	near(player.velocity.length(), 5.6)


func test_the_shipped_modes_find_their_marks() -> void:
	var world := _ruled()
	world.rulebook.modes = {&"swim": SurefootSwim.new(), &"climb": SurefootLadder.new(), &"fly": SurefootNoclip.new()}
	box(world, Vector3(4, 20, 1), Vector3(0, 10, -2)).set_meta("surefoot_surface", "ladder")
	box(world, Vector3(6, 6, 6), Vector3(20, 3, 0), Area3D.new()).set_meta("surefoot_trigger", "water")
	var climber := walker(world)
	var swimmer := walker(world, null, Vector3(20, 1, 0))
	var ghost := walker(world, null, Vector3(-20, 1, 0))
	var modes := record(climber.mode_changed)
	climber.set_command(Vector2(0, 1), 0, 0)
	ghost.mode = &"fly"
	ghost.set_command(Vector2(0, 1), 0, -80)
	run(world, 90)
	same([modes, swimmer.mode, swimmer.is_in_trigger(&"water")], [[[&"climb"]], &"swim", true])
	check(climber.position.y > 2 and ghost.position.y < -3)


func test_a_scripted_mode_dashes_and_replays() -> void:
	var world := _ruled()
	world.rulebook.modes[&"dash"] = preload("res://dash.gd").new()
	var player := walker(world)
	run(world, 5)
	player.set_command(Vector2.ZERO, 90, 0, Surefoot.ABILITY)
	run(world, 4)
	same(player.mode, &"dash")
	var middle := player.capture_state()
	run(world, 60)
	var end := player.capture_state()
	check(player.mode.is_empty() and player.position.x < -3.6)
	player.restore_state(middle)
	run(world, 60)
	same(player.capture_state(), end)


func test_scripted_controllers_move_collide_and_sit_in_a_switch() -> void:
	var world := floored_3d()
	box(world, Vector3(9, 4, 1), Vector3(0, 2, -30))
	var switch := SurefootSwitch.new()
	add(switch, SurefootFirstPerson.new(), {"name": "foot"})
	var cart: Node = add(switch, script(CART).new(), {"name": "cart"})
	var player := walker(world, switch)
	player.controller = &"cart"
	player.set_command(Vector2(0, 1), 0, 0)
	run(world, 60)
	near(player.velocity.z, -6.0)
	run(world, 300)
	near(player.position.z, -29.1, 0.1)
	near(cart.wall["position"], Vector3(0, 1, -29.5))
	near(cart.wall["fraction"], (29.5 + player.position.z) / 500, 1e-4)
	cart.kept.move(Vector3.ONE)
	logged("only during the call")

	var flat := floored_2d()
	var hero := walker_2d(flat, script(FALLER).new(), Vector2(0, -100))
	hero.set_command(Vector2.RIGHT)
	run(flat, 60)
	near(hero.position, Vector2(90, -12.1))


func test_a_faulty_script_is_in_the_log_and_the_game_goes_on() -> void:
	var world := _ruled()
	var faulty := """extends SurefootMode
func _step(motor: SurefootMotor) -> bool:
	motor.set_data(8, 1.0)
	motor.velocity = Vector3(NAN, INF, 0)
	motor.move(NAN)
	return [][int(motor.get_delta())]
"""
	world.rulebook.modes[&"faulty"] = script(faulty).new()
	var player := walker(world)
	player.mode = &"faulty"
	run(world, 30)
	logged("no slot 8")
	logged("Out of bounds")
	check(player.position.is_finite() and player.mode.is_empty())
	world.rulebook.modes[&"wrong"] = Gradient.new()
	warns(world, "the rule `wrong`: a Gradient is no mode")
	warns(walker(world, SurefootController3D.new()), "needs a script with `_drive`")


func test_a_name_that_the_rulebook_lacks_is_refused() -> void:
	var player := walker(floored_3d())
	same(player.apply_modifier(&"hast"), false)
	logged("no modifier `hast`")
	player.mode = &"nocilp"
	logged("no mode `nocilp`")


func test_an_edit_to_a_scripted_modes_priority_counts() -> void:
	var eager := script(
		(
			"extends SurefootMode\nfunc _should_enter(_motor: SurefootMotor) -> bool: return true\n"
			+ "func _step(_motor: SurefootMotor) -> bool: return true"
		)
	)
	var world := floored_3d()
	world.rulebook = SurefootRulebook.new()
	world.rulebook.modes[&"first"] = with(eager.new(), {"priority": 1})
	world.rulebook.modes[&"second"] = eager.new()
	var player := walker(world)
	run(world, 2)
	same(player.mode, &"first")
	world.rulebook.modes[&"second"].priority = 2
	run(world, 2)
	same(player.mode, &"second")


func test_a_controller_cannot_put_its_character_nowhere() -> void:
	var source := "extends SurefootController3D\nfunc _drive(drive: SurefootDrive3D) -> void: drive.position.x = NAN"
	var world := floored_3d()
	var player := walker(world, script(source).new())
	run(world, 1)
	logged("not finite")
	near(player.position, Vector3.ZERO)


func test_a_mode_enters_steps_with_the_motors_calls_and_exits() -> void:
	var source := """extends SurefootMode
var notes := []
func _enter(_motor: SurefootMotor) -> void: notes.append("enter")
func _exit(_motor: SurefootMotor) -> void: notes.append("exit")
func _step(motor: SurefootMotor) -> bool:
	if notes.size() == 1:
		motor.accelerate(Vector3(10, 0, 0), 6.0, 10.0)
		notes.append(motor.velocity)
		motor.apply_friction(6.0, 0.0)
		notes.append(motor.velocity)
		notes.append([motor.is_in_trigger(&"mist", 0.5), motor.is_in_trigger(&"mist", 1.5)])
		notes.append([motor.sweep(Vector3(0, 0, -4)), motor.sweep(Vector3(0, 0, 4))])
	motor.velocity = Vector3(0, 0, -6)
	motor.pass_through()
	return not motor.is_released(Surefoot.AIM)
"""
	var world := _ruled()
	var ghost: SurefootMode = with(script(source).new(), {"collides": false})
	world.rulebook.modes[&"ghost"] = ghost
	box(world, Vector3(9, 4, 1), Vector3(0, 2, -2.85))
	box(world, Vector3(4, 2, 4), Vector3.ZERO, Area3D.new()).add_to_group("trigger_mist")
	var player := walker(world)
	run(world, 5)
	player.mode = &"ghost"
	player.set_command(Vector2.ZERO, 0, 0, Surefoot.AIM)
	run(world, 60)
	same([player.mode, ghost.notes[0], ghost.notes.size()], [&"ghost", "enter", 5])
	near(ghost.notes[1], Vector3(1, 0, 0), 1e-4)
	near(ghost.notes[2], Vector3(0.9, 0, 0), 1e-4)
	same([ghost.notes[3], ghost.notes[4][1]], [[true, false], {}])
	near(ghost.notes[4][0]["fraction"], 0.5, 0.02)
	near(ghost.notes[4][0]["normal"], Vector3.BACK)
	near(player.position.z, -6.0)
	player.set_command(Vector2.ZERO, 0, 0)
	run(world, 1)
	same([player.mode, ghost.notes.slice(5)], [&"", ["exit"]])


func test_a_modifier_can_be_ended_early() -> void:
	var world := _ruled()
	world.rulebook.modifiers[&"slow"] = with(SurefootModifier.new(), {"speed": 0.5, "ticks": 600})
	var player := walker(world)
	player.apply_modifier(&"slow")
	player.set_command(Vector2(0, 1), 0, 0)
	run(world, 60)
	near(player.velocity.length(), 3.5)
	player.remove_modifier(&"slow")
	run(world, 60)
	near(player.velocity.length(), 7.0)


func test_a_controller_is_activated_by_its_switch_and_sees_releases_and_the_direction() -> void:
	var source := """extends SurefootController3D
var counts := []
func _activate(drive: SurefootDrive3D) -> void:
	drive.set_data(0, 10)
	drive.move(Vector3.ONE)
	$"../..".add_child(Node.new())
	$"../..".controller = &"cart"
func _drive(drive: SurefootDrive3D) -> void:
	drive.set_data(0, drive.get_data(0) + int(drive.is_released(Surefoot.AIM)))
	counts.append(int(drive.get_data(0)))
	drive.face(45)
	drive.move(drive.get_direction() * 2)
"""
	var world := floored_3d()
	var switch := SurefootSwitch.new()
	add(switch, SurefootFirstPerson.new(), {"name": "foot"})
	var cart: Node = add(switch, script(source).new(), {"name": "cart"})
	var player := walker(world, switch)
	run(world, 5)
	player.controller = &"cart"
	logged("`_activate` is outside any tick")
	logged("cannot be set in `_activate`")
	for buttons: int in [0, Surefoot.AIM, Surefoot.AIM, 0, 0]:
		player.set_command(Vector2(0, 1), 90, 0, buttons)
		run(world, 1)
	same(cart.counts, [10, 10, 10, 11, 11])
	near(player.velocity, Vector3(-2, 0, 0))
	near(player.rotation_degrees.y, 45.0)


func test_a_2d_controller_is_activated_and_sees_releases() -> void:
	var source := """extends SurefootController2D
func _activate(drive: SurefootDrive2D) -> void: drive.set_data(0, 60)
func _drive(drive: SurefootDrive2D) -> void:
	drive.velocity = Vector2(drive.get_data(0) if drive.is_released(Surefoot.AIM) else 0.0, 0)
	drive.move()
"""
	var world := floored_2d()
	var switch: SurefootSwitch = with(SurefootSwitch.new(), {"cycle_buttons": Surefoot.USE})
	add(switch, SurefootPlatformer.new())
	add(switch, script(source).new())
	var hero := walker_2d(world, switch)
	for buttons: int in [Surefoot.USE, Surefoot.AIM, Surefoot.AIM, 0, 0]:
		hero.set_command(Vector2.ZERO, buttons)
		run(world, 1)
	near(hero.position.x, 1.0)

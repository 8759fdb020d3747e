extends "match.gd"
## A change of controller, and what goes with it.


func _switch() -> SurefootSwitch:
	var switch: SurefootSwitch = with(SurefootSwitch.new(), {"cycle_buttons": Surefoot.USE})
	add(switch, SurefootFirstPerson.new(), {"name": "first"})
	add(switch, SurefootKinematic3D.new(), {"name": "robot"})
	return switch


func _level(net: SurefootNet) -> void:
	net.add_prefab(&"player", pack(SurefootCharacter3D.new(), [_switch()]))


func test_each_change_is_told_once() -> void:
	var world := floored_3d()
	var player := walker(world, _switch())
	var changes := record(player.controller_changed)
	run(world, 5)
	same(changes, [])
	player.controller = &"robot"
	run(world, 1)
	same(changes, [[&"robot"]])
	player.set_command(Vector2.ZERO, 0, 0, Surefoot.USE)
	run(world, 5)
	same(changes, [[&"robot"], [&"first"]])


func test_every_end_of_a_match_is_told() -> void:
	serve(_level)
	spawn_players(Vector3.ZERO)
	var ends := [join(_level), join(_level)]
	await frames(120)
	var served: SurefootCharacter3D = server.get_entities_of(2)[0]
	var changes := [served, own(ends[0]), copy(ends[1], served)].map(
		func(player: SurefootCharacter3D) -> Array: return record(player.controller_changed)
	)
	own(ends[0]).set_command(Vector2.ZERO, 0, 0, Surefoot.USE)
	await frames(60)
	served.controller = &"first"
	await frames(60)
	for told: Array in changes:
		same(told, [[&"robot"], [&"first"]])


func test_a_client_is_warned_that_only_the_server_switches_and_freezes() -> void:
	serve(_level)
	spawn_players(Vector3.ZERO)
	var client := join(_level)
	await frames(120)
	with(own(client), {"controller": &"robot", "frozen": true})
	logged("only the server sets `controller`")
	logged("only the server sets `frozen`")
	same([own(client).controller, own(client).frozen], [&"first", false])


func test_a_predicted_step_may_switch_and_freeze() -> void:
	var source := """extends SurefootCharacter3D
func _net_step(step: SurefootStep) -> void:
	if step.is_pressed(Surefoot.FIRE):
		controller = &"robot"
		frozen = true
"""
	var freezer := script(source)
	var level := func(net: SurefootNet) -> void: net.add_prefab(&"player", pack(freezer.new(), [_switch()]))
	serve(level)
	spawn_players(Vector3.ZERO)
	var client := join(level)
	await frames(120)
	own(client).set_command(Vector2.ZERO, 0, 0, Surefoot.FIRE)
	await frames(60)
	same([own(client).controller, own(client).frozen, corrections(client)], [&"robot", true, [0, 0, 0]])


func test_walking_is_refused_under_a_controller_that_takes_commands() -> void:
	var player := walker(floored_3d(), _switch())
	same([player.walk(Vector3.RIGHT), player.queue_jump(5)], [false, false])
	logged("`walk` is for a SurefootKinematic3D, and does nothing under a SurefootFirstPerson")
	logged("`queue_jump` is for a SurefootKinematic3D")
	player.controller = &"robot"
	same([player.walk(Vector3.RIGHT), player.queue_jump(5)], [true, true])


func test_the_view_hides_its_model_while_it_is_current() -> void:
	var player := walker(floored_3d(), _switch())
	var body: MeshInstance3D = add(player, MeshInstance3D.new())
	var view: SurefootView = add(player, SurefootView.new(), {"controller": &"first", "hidden_model": body})
	add(player, SurefootOrbit.new(), {"controller": &"robot"})
	await frames(2)
	var halo: MeshInstance3D = add(body, MeshInstance3D.new(), {"cast_shadow": 0, "layers": 5})
	var looks := func() -> Array: return [body.cast_shadow, halo.cast_shadow, halo.layers]
	var hidden := [GeometryInstance3D.SHADOW_CASTING_SETTING_SHADOWS_ONLY, 0, 0]
	var shown := [GeometryInstance3D.SHADOW_CASTING_SETTING_ON, 0, 5]
	for controller: StringName in [&"first", &"robot", &"first"]:
		player.controller = controller
		await frames(2)
		same(looks.call(), hidden if controller == &"first" else shown)
	view.free()
	same(looks.call(), shown)


func test_the_demos_view_hides_its_model() -> void:
	var player: Node = add(floored_3d(), load("res://player.tscn").instantiate())
	await frames(2)
	same(player.get_node("Model/Visor").cast_shadow, GeometryInstance3D.SHADOW_CASTING_SETTING_SHADOWS_ONLY)


func test_a_camera_warns_of_a_controller_that_is_not_there() -> void:
	var player := walker(floored_3d(), _switch())
	warns(add(player, SurefootView.new(), {"controller": &"First"}), "no controller `First`")
	same(add(player, SurefootOrbit.new(), {"controller": &"robot"}).get_problems().size(), 0)


func test_a_key_is_no_cycle_button() -> void:
	var switch := _switch()
	walker(floored_3d(), switch)
	for wrong: int in [KEY_V, KEY_TAB, 256, -1]:
		switch.cycle_buttons = wrong
		logged("%d is a key's code or has unknown bits" % wrong)
		warns(switch, "`cycle_buttons` takes buttons")
	switch.cycle_buttons = Surefoot.USE | Surefoot.ABILITY
	same(switch.get_problems().size(), 0)


func test_the_use_action_holds_the_use_button() -> void:
	var world := floored_3d()
	var player := walker(world, _switch())
	same(add(player, SurefootInput.new()).use, &"surefoot_use")
	Input.action_press(&"surefoot_use")
	run(world, 2)
	Input.action_release(&"surefoot_use")
	same(player.controller, &"robot")


func test_an_activated_controller_can_read_the_look() -> void:
	var source := """extends SurefootController3D
var seen := []
func _activate(drive: SurefootDrive3D) -> void: seen = [drive.get_yaw(), drive.get_forward(), -drive.get_look().z]
func _drive(_drive: SurefootDrive3D) -> void: pass
"""
	var switch := _switch()
	var cart: Node = add(switch, script(source).new(), {"name": "cart"})
	with(walker(floored_3d(), switch), {"yaw": 90, "pitch": 30, "controller": &"cart"})
	near(cart.seen[0], 90.0, 0.001)
	near(cart.seen[1], Vector3.LEFT, 0.001)
	near(cart.seen[2], Vector3(-0.866, 0.5, 0), 0.001)

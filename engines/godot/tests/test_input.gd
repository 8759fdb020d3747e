extends "suite.gd"


func _player(controller: Node = null) -> SurefootCharacter3D:
	var world := floored_3d()
	world.auto_step = true
	var player := walker(world, controller)
	add(player, SurefootInput.new(), {"name": "Input"})
	return player


func _send(event: InputEvent, properties: Dictionary) -> void:
	Input.parse_input_event(with(event, properties))
	Input.flush_buffered_events()


func _key(code: Key, is_down: bool) -> void:
	_send(InputEventKey.new(), {"physical_keycode": code, "pressed": is_down})


func test_the_default_keys_move_and_a_tap_between_ticks_jumps_once() -> void:
	var player := _player()
	var jumps := record(player.jumped)
	_key(KEY_W, true)
	await frames(40)
	near(player.velocity, Vector3(0, 0, -7))
	_key(KEY_W, false)
	_key(KEY_SPACE, true)
	_key(KEY_SPACE, false)
	await frames(100)
	same([jumps.size(), player.velocity], [1, Vector3.ZERO])


func test_an_action_of_the_game_and_action_press_count_but_not_while_disabled() -> void:
	InputMap.add_action(&"duck")
	var player := _player()
	player.get_node("Input").crouch = &"duck"
	Input.action_press(&"duck")
	await frames(30)
	same(player.get_crouch(), 1.0)
	player.get_node("Input").enabled = false
	await frames(30)
	same(player.get_crouch(), 0.0)
	Input.action_release(&"duck")
	InputMap.erase_action(&"duck")


func test_a_press_that_the_interface_takes_does_not_jump() -> void:
	var player := _player()
	var jumps := record(player.jumped)
	var chat: LineEdit = add(self, LineEdit.new())
	chat.edit()
	await frames(5)
	_send(InputEventKey.new(), {"physical_keycode": KEY_SPACE, "keycode": KEY_SPACE, "unicode": 32, "pressed": true})
	await frames(10)
	_key(KEY_SPACE, false)
	same([chat.text, jumps.size()], [" ", 0])


func test_a_stick_turns_and_a_script_can_turn_the_view() -> void:
	var player := _player()
	_send(InputEventJoypadMotion.new(), {"axis": JOY_AXIS_RIGHT_X, "axis_value": 1.0})
	await frames(10)
	_send(InputEventJoypadMotion.new(), {"axis": JOY_AXIS_RIGHT_X, "axis_value": 0.0})
	check(player.yaw < -10)
	player.yaw = 45
	player.get_node("Input").look_settings = with(SurefootLookSettings.new(), {"sensitivity": 0.5})
	player.get_node("Input").turn(Vector2(20, -40))
	await frames(2)
	near(Vector2(player.yaw, player.pitch), Vector2(35, 20))


func test_one_finger_moves_and_another_looks_and_neither_fires() -> void:
	var player := _player(
		(
			script(
				(
					"extends SurefootController3D\nvar held := 0\nvar push := Vector2.ZERO\n"
					+ "func _drive(drive: SurefootDrive3D) -> void:\n\theld += int(drive.is_held(255))\n\tpush = drive.get_movement()"
				)
			)
			. new()
		)
	)
	player.get_node("Input").captures_mouse = false
	var screen := get_viewport().get_visible_rect().size
	for finger in 2:
		var start := screen * Vector2(0.2 + 0.5 * finger, 0.9)
		_send(InputEventScreenTouch.new(), {"index": finger, "position": start, "pressed": true})
		_send(
			InputEventScreenDrag.new(),
			{"index": finger, "position": start + screen * Vector2(0.2 * finger, 0.8 * (finger - 1))}
		)
	await frames(5)
	near(player.get_child(0).push, Vector2(0, 1))
	check(player.yaw < -1 and player.get_child(0).held == 0, player.yaw)
	for finger in 2:
		_send(InputEventScreenTouch.new(), {"index": finger, "pressed": false})
	await frames(3)
	same(player.get_child(0).push, Vector2.ZERO)


func test_each_camera_takes_over_with_its_controller_and_the_orbit_stays_out_of_walls() -> void:
	var switch := SurefootSwitch.new()
	add(switch, SurefootFirstPerson.new(), {"name": "first"})
	add(switch, SurefootThirdPerson.new(), {"name": "third"})
	var player := _player(switch)
	var orbit: SurefootOrbit = add(player, SurefootOrbit.new(), {"controller": &"third"})
	var view: SurefootView = add(player, SurefootView.new(), {"controller": &"first"})
	player.yaw = 90
	await frames(30)
	same(get_viewport().get_camera_3d(), view)
	near(view.global_position, Vector3(0, 1.65, 0))
	near(-view.global_basis.z, Vector3.LEFT, 0.001)
	player.controller = &"third"
	await frames(30)
	same(get_viewport().get_camera_3d(), orbit)
	check(orbit.global_position.x > 3.9 and orbit.global_position.z < 0)
	orbit.swap_shoulder()
	box(player.get_parent(), Vector3(1, 9, 9), Vector3(2.5, 0, 0))
	await frames(60)
	check(orbit.global_position.x < 2.0 and orbit.global_position.z > 0)


func test_the_view_dips_on_a_landing() -> void:
	var player := _player()
	var view: SurefootView = add(player, SurefootView.new())
	player.teleport(Vector3(0, 6, 0))
	await player.landed
	await frames(5)
	check(view.global_position.y < 1.62, view.global_position.y)


func test_a_blob_heads_for_the_mouse_and_its_camera_follows_and_zooms_out() -> void:
	var world: SurefootWorld2D = add(self, SurefootWorld2D.new())
	var blob := SurefootArenaCharacter.new()
	for child: Node in [SurefootArena.new(), SurefootInput.new(), SurefootArenaCamera.new()]:
		blob.add_child(child)
	add(world, blob)
	var camera: Camera2D = blob.get_child(2)
	await frames(3)
	var zoom := camera.zoom.x
	blob.feed(0, 900)
	_send(InputEventMouseMotion.new(), {"position": get_viewport().get_visible_rect().size * Vector2(0.5, 0.9)})
	await frames(120)
	check(blob.position.y > 100 and absf(blob.position.x) < 5, blob.position)
	near(camera.global_position, blob.position, 40)
	check(camera.zoom.x < 0.7 * zoom)


func test_an_input_that_replaces_another_drives() -> void:
	var world := floored_3d()
	var player := walker(world)
	var old: Node = add(player, SurefootInput.new())
	add(player, SurefootInput.new())
	old.free()
	Input.action_press("surefoot_move_forward")
	run(world, 30)
	Input.action_release("surefoot_move_forward")
	check(player.position.z < -1, player.position)

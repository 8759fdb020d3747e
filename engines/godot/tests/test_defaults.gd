extends "match.gd"
## Every node has settings to edit, and in a match the players share the prefab's.

const CART := """extends SurefootController3D
@export var speed := 3.0
func _drive(drive: SurefootDrive3D) -> void: drive.move(drive.get_direction() * speed)
"""


## The host's player and a client's, as the server has them, both running.
func _runners(controller: Callable) -> Array:
	var level := func(net: SurefootNet) -> void:
		net.add_prefab(&"player", pack(SurefootCharacter3D.new(), [controller.call()]))
	serve(level, true)
	spawn_players(Vector3.ZERO)
	var client := join(level)
	await frames(120)
	for net: SurefootNet in [server, client]:
		own(net).set_command(Vector2(0, 1), 0, 0)
	return [own(server), server.get_entities_of(2)[0]]


func _have_speed(players: Array, speed: float) -> void:
	await frames(120)
	for player: SurefootCharacter3D in players:
		near(player.velocity.length(), speed)


func test_no_settings_property_reads_as_null() -> void:
	var count := 0
	for title in ClassDB.get_class_list():
		if not (title.begins_with("Surefoot") and ClassDB.is_parent_class(title, "Node")):
			continue
		for property in ClassDB.class_get_property_list(title, true):
			if property["name"].ends_with("settings"):
				var node: Node = ClassDB.instantiate(title)
				var settings: Resource = node.get(property["name"])
				same([settings.get_class(), node.get(property["name"])], [String(property["class_name"]), settings])
				node.free()
				count += 1
	same(count, 13)


func test_an_edit_to_the_defaults_counts_for_one_instance_of_a_scene() -> void:
	var parts: Array[Node] = [SurefootFirstPerson.new(), SurefootView.new(), SurefootInput.new(), SurefootNet.new()]
	var scene := pack(SurefootCharacter3D.new(), parts)
	var world := floored_3d()
	var players := [add(world, scene.instantiate()), add(world, scene.instantiate())]
	for player: SurefootCharacter3D in players:
		player.get_child(2).free()
		player.set_command(Vector2(0, 1), 0, 0)
	run(world, 5)
	players[0].get_child(0).settings.run_speed = 2
	players[0].get_child(1).settings.field_of_view = 70
	run(world, 60)
	near(players[0].velocity.length(), 2.0)
	near(players[1].velocity.length(), 7.0)
	await frames(60)
	near(players[0].get_child(1).fov, 70.0)


func test_edited_defaults_are_packed() -> void:
	var controller := SurefootThirdPerson.new()
	controller.settings.jump_height = 2.0
	same(add(self, pack(controller).instantiate()).settings.jump_height, 2.0)


func test_in_a_match_an_edit_to_one_players_defaults_counts_for_all() -> void:
	var players := await _runners(func() -> Node: return SurefootFirstPerson.new())
	players[0].get_child(0).settings.run_speed = 2
	await _have_speed(players + [own(clients[2])], 2.0)
	same(own(clients[2]).get_child(0).settings.run_speed, 7.0)


func test_an_edit_in_ready_reaches_a_client_that_joins_later() -> void:
	var tuner := script("extends SurefootFirstPerson\nfunc _ready() -> void: settings.run_speed = 4\n")
	var players := await _runners(func() -> Node: return tuner.new())
	var late := join(
		func(net: SurefootNet) -> void: net.add_prefab(&"player", pack(SurefootCharacter3D.new(), [tuner.new()]))
	)
	await frames(120)
	own(late).set_command(Vector2(0, 1), 0, 0)
	await _have_speed(players + [own(late)], 4.0)


func test_a_players_own_settings_are_ignored_alike_and_logged() -> void:
	var players := await _runners(func() -> Node: return SurefootFirstPerson.new())
	for player: Node in players:
		player.get_child(0).settings = with(SurefootFirstPersonSettings.new(), {"run_speed": 2})
	await _have_speed(players, 7.0)
	same(errors.lines.size(), 2)
	logged("run_speed` is ignored, as all players move by the prefab's controllers")


func test_a_players_own_script_variables_are_ignored_alike_and_logged() -> void:
	var cart := script(CART)
	var players := await _runners(func() -> Node: return cart.new())
	for player: Node in players:
		player.get_child(0).speed = 9.0
	await _have_speed(players, 3.0)
	same(errors.lines.size(), 2)
	logged("speed` is ignored")


func test_a_player_that_nobody_owns_can_have_its_own_settings() -> void:
	await _runners(func() -> Node: return SurefootFirstPerson.new())
	var bot: SurefootCharacter3D = server.spawn(&"player", SurefootNet.NOBODY, {})
	bot.get_child(0).settings = with(SurefootFirstPersonSettings.new(), {"run_speed": 2})
	bot.set_command(Vector2(0, 1), 0, 0)
	await _have_speed([bot], 2.0)

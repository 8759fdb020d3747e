extends SceneTree
## One end of the demo's match, in real time: `-- server`, or `-- bot ADDRESS [sabotage]`.
## It prints JSON, and stops by itself.

const SECONDS := 12.0


func _initialize() -> void:
	Engine.max_fps = 120
	var arguments := OS.get_cmdline_user_args()
	var main: Node = load("res://main.tscn").instantiate()
	root.add_child(main)
	await process_frame
	create_timer(SECONDS + 20.0).timeout.connect(quit.bind(1))
	if arguments[0] == "server":
		_serve(main.net)
	else:
		await _play(main.net, arguments[1], "sabotage" in arguments)


func _serve(net: SurefootNet) -> void:
	net.start_server("127.0.0.1:0")
	print(JSON.stringify({"port": net.get_port()}))
	net.client_left.connect(
		func(_client: int, _reason: StringName) -> void:
			if net.get_clients().is_empty():
				quit()
	)


func _play(net: SurefootNet, address: String, is_sabotaged: bool) -> void:
	net.start_client(address)
	net.simulate_link(0.1, 0.02, 0.2, OS.get_process_id())
	while net.get_entities_of(net.get_local_id()).is_empty() or net.get_local_id() == SurefootNet.NOBODY:
		await process_frame
	var player: SurefootCharacter3D = net.get_entities_of(net.get_local_id())[0]
	player.get_node("Input").queue_free()
	if is_sabotaged:
		# The handshake is over, and does not see this.
		net.get_parent().rulebook.modes[&"dash"].speed *= 1.001
	var report := {"distance": 0.0, "others": 0}
	var clock := create_timer(SECONDS / 2 if is_sabotaged else SECONDS)
	while clock.time_left > 0:
		var before := player.position
		_steer(net, player, report)
		await process_frame
		report["distance"] += minf(before.distance_to(player.position), 1.0)
	report.merge(net.get_stats())
	report["board"] = net.get_parent().get_node("%Board").text
	print(JSON.stringify(report))
	net.simulate_link(0, 0, 0)
	net.stop()
	quit()


## It circles, jumps, dashes, switches and shoots at the nearest other player.
func _steer(net: SurefootNet, player: SurefootCharacter3D, report: Dictionary) -> void:
	var others := net.get_parent().get_children().filter(
		func(node: Node) -> bool: return node is SurefootCharacter3D and node != player
	)
	report["others"] = maxi(report["others"], others.size())
	var way: Vector3 = (others[0].position if others else Vector3.ZERO) - player.position
	var yaw := atan2(-way.x, -way.z)
	var tick := net.get_tick() + net.get_local_id() % 97
	var buttons := Surefoot.FIRE if tick % 120 < 30 else 0
	for timed: Array in [[Surefoot.JUMP, 130], [Surefoot.ABILITY, 70], [Surefoot.USE, 200], [Surefoot.CROUCH, 170]]:
		buttons |= timed[0] if posmod(tick, timed[1]) < 5 else 0
	var home := (-player.position / 8.0).rotated(Vector3.UP, -yaw)
	var pitch := rad_to_deg(atan2(way.y - 0.7, Vector2(way.x, way.z).length()))
	player.set_command(Vector2(1 + home.x, -home.z), rad_to_deg(yaw), pitch, buttons)

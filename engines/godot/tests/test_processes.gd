extends "suite.gd"
## Matches between processes, over UDP on loopback and in real time.

const Soldier := preload("soldier.gd")


func _start(arguments: Array) -> Dictionary:
	var common := [
		"--headless", "--path", ProjectSettings.globalize_path("res://"), "--script", "tests/process.gd", "--"
	]
	return OS.execute_with_pipe(OS.get_environment("SUREFOOT_GODOT"), common + arguments)


## The next object that a process prints.
func _hear(process: Dictionary) -> Dictionary:
	var pipe: FileAccess = process["stdio"]
	while pipe.get_error() == OK:
		var line := pipe.get_line()
		if line.begins_with("{"):
			return JSON.parse_string(line)
	return {}


func _finish(process: Dictionary) -> void:
	var complaints: String = process["stderr"].get_as_text()
	while OS.is_process_running(process["pid"]):
		OS.delay_msec(20)
	same(OS.get_process_exit_code(process["pid"]), 0)
	check(not "ERROR" in complaints, complaints)


func _match(bots: Array) -> Array:
	var server := _start(["server"])
	var address := "127.0.0.1:%d" % _hear(server)["port"]
	var processes := bots.map(func(arguments: Array) -> Dictionary: return _start(["bot", address] + arguments))
	var reports := processes.map(_hear)
	for process: Dictionary in processes + [server]:
		_finish(process)
	return reports


func test_a_server_and_two_clients_play_the_demo_at_20_percent_loss_with_no_unexplained_correction() -> void:
	for report: Dictionary in _match([[], []]):
		print("         ", report)
		same([report["unexplained"], report["others"]], [0.0, 1.0])
		check(report["predictions_checked"] > 100 and report["distance"] > 30 and report["datagrams_lost"] > 20)
		check(report["board"] != "Player 1: 0\nPlayer 2: 0", "no shot hit")


func test_a_sabotaged_client_has_unexplained_corrections() -> void:
	check(_match([["sabotage"]])[0]["unexplained"] > 0)


func test_a_godot_client_plays_on_a_rust_server() -> void:
	var server := OS.execute_with_pipe(OS.get_environment("SUREFOOT_RUST_SERVER"), [])
	var soldier := Soldier.new()
	add(soldier, SurefootFirstPerson.new()).owner = soldier
	var scene := PackedScene.new()
	scene.pack(soldier)
	soldier.free()
	var net: SurefootNet = add(floored_3d(), SurefootNet.new())
	net.add_prefab(&"player", scene)
	net.add_channel(&"chat", TYPE_STRING)
	net.input.add_seen("shot")
	net.sample_input = func() -> Dictionary: return {"shot": net.get_seen() if net.get_tick() % 10 == 0 else 0}
	var lines := record(net.message_from_server)
	var spawns := record(net.spawned)
	net.spawned.connect(func(player: Soldier) -> void: player.set_command(Vector2(0.5, 1), 30, 0, Surefoot.JUMP))
	same(net.start_client(server["stdio"].get_line()), OK)
	net.simulate_link(0.1, 0.02, 0.2)
	net.send_to_server(&"chat", "hello")
	while net.is_running() and net.get_stats()["predictions_checked"] < 50:
		OS.delay_msec(5)
		await frames(1)
	same([net.get_stats()["unexplained"], lines, spawns[0][0].title], [0, [[&"chat", "HELLO"]], "Rusty"])
	check(spawns[0][0].ammo in range(200, 290) and spawns[0][0].position.length() > 10, spawns[0][0].ammo)
	near(spawns[0][0].yaw, 90.0)
	net.simulate_link(0, 0, 0)
	net.stop()
	_finish(server)

extends "match.gd"
## What keeps a match fair and affordable: sanitisers, validators, fingerprints and the budget.

const SHIP := """extends Node2D
signal banged
var push := Vector2.ZERO
var is_armed := true
func _net_declare(schema: SurefootSchema) -> void:
	schema.add_vector2("position").position()
	schema.add_vector2("push")
	schema.add_bool("is_armed")
func _net_step(step: SurefootStep) -> void:
	push = step.input["push"]
	if is_armed and step.tick % 4 == 0:
		step.once(3, banged.emit)
"""


func _ships(net: SurefootNet) -> void:
	net.settings = with(SurefootNetSettings.new(), {"unlimited_reach": true})
	net.input.add_vector2("push")
	net.add_prefab(&"ship", pack(script(SHIP).new()))
	net.sample_input = func() -> Dictionary: return {"push": Vector2(3, 4)}


func _spawn_ships() -> void:
	server.client_joined.connect(func(id: int) -> void: server.spawn(&"ship", id, {}))


func test_a_sanitiser_binds_the_host_and_a_client_that_lacks_it() -> void:
	var fair := func(net: SurefootNet) -> void:
		_ships(net)
		net.sanitise_input = func(input: Dictionary) -> Dictionary: return {"push": input["push"].limit_length()}
	serve(fair, true)
	_spawn_ships()
	var ends := [join(fair), join(_ships)]
	await frames(240)
	for id: int in [SurefootNet.HOST, 2, 3]:
		near(server.get_entities_of(id)[0].push, Vector2(0.6, 0.8), 1e-6)
	check(corrections(ends[0]) == [0, 0, 0] and corrections(ends[1])[2] > 20)
	logged("differs from the server's")
	server.sanitise_input = func(_input: Dictionary) -> int: return 1
	await frames(2)
	same(own(server).push, Vector2.ZERO)
	for net: SurefootNet in ends + [server]:
		net.stop()
	logged("sanitise_input: it must return a dictionary")


func test_a_validator_drops_and_counts_messages() -> void:
	var level := func(net: SurefootNet) -> void:
		var order := SurefootSchema.new()
		order.add_int("item")
		net.add_channel(&"order", order)
		net.add_channel(&"chat", TYPE_STRING)
		net.add_channel(&"file", TYPE_PACKED_BYTE_ARRAY)
		net.set_validator(&"order", func(message: Dictionary) -> bool: return message["item"] < 5)
		net.set_validator(&"chat", func(line: String) -> bool: return line.length() < 5)
		net.set_validator(&"file", func(bytes: PackedByteArray) -> bool: return bytes.size() < 5)
	serve(level, true)
	var client := join(level)
	var heard := record(server.message_from_client)
	await frames(60)
	for net: SurefootNet in [server, client]:
		for size: int in [9, 2]:
			net.send_to_server(&"order", {"item": size})
			net.send_to_server(&"chat", "a".repeat(size))
			net.send_to_server(&"file", PackedByteArray(range(size)))
	await frames(180)
	var messages := heard.map(func(call: Array) -> Variant: return call[2])
	same([messages.size(), messages.count({"item": 2}), messages.count("aa")], [6, 2, 2])
	same(messages.count(PackedByteArray([0, 1])), 2)
	same([client.get_stats()["messages_sent"], server.get_stats(2)["messages_invalid"]], [6, 3])
	same([server.set_validator(&"chta", str), server.set_validator(&"chat", Callable())], [FAILED, FAILED])
	logged("no channel `chta`")
	logged("a function that can be called")


func test_a_function_that_is_freed_or_faulty_or_stops_the_match_does_no_harm() -> void:
	var judge: Node = script("extends Node\nfunc echo(value: Variant) -> Variant: return value").new()
	var level := func(net: SurefootNet) -> void:
		var order := SurefootSchema.new()
		order.add_int("item").through(judge.echo, judge.echo)
		net.add_channel(&"order", order)
		var validators := {&"freed": judge.echo, &"faulty": func() -> bool: return true}
		validators[&"stops"] = func(_line: String) -> void: net.stop()
		for channel: StringName in validators:
			net.add_channel(channel, TYPE_STRING)
			net.set_validator(channel, validators[channel])
	serve(level, true)
	var client := join(level)
	var heard := record(server.message_from_client)
	await frames(60)
	judge.free()
	same(client.send_to_server(&"order", {"item": 1}), FAILED)
	logged("`item`")
	for channel: StringName in [&"freed", &"faulty", &"stops"]:
		client.send_to_server(channel, "hello")
	await frames(120)
	same([heard, server.get_stats(2)["messages_invalid"]], [[], 3])
	logged("use `step.once`")
	server.send_to_server(&"stops", "hello")
	check(not server.is_running())


func test_only_a_client_with_the_same_fingerprint_connects() -> void:
	var level := func(net: SurefootNet, damage: int) -> void: net.add_fingerprint("weapons", [damage])
	serve(level.bind(1))
	var ends := [join(level.bind(1)), join(level.bind(2))]
	var heard := [ends[0].connected, ends[1].connected, ends[1].stopped].map(record)
	await frames(120)
	same(heard.slice(0, 2), [[[2]], []])
	check("weapons" in heard[2][0][0], heard[2])
	logged("was refused")


func test_a_silent_client_times_out() -> void:
	var level := func(net: SurefootNet) -> void: net.settings = with(SurefootNetSettings.new(), {"timeout": 2})
	serve(level)
	var client := join(level)
	var left := record(server.client_left)
	await frames(60)
	client.set_process(false)
	await frames(150)
	same(left, [[2, &"timed_out"]])


func test_an_effect_that_the_server_prevents_is_cancelled() -> void:
	serve(_ships)
	_spawn_ships()
	var client := join(_ships)
	var cancelled := record(client.effect_cancelled)
	await frames(120)
	same(cancelled, [])
	server.get_entities_of(2)[0].is_armed = false
	await frames(60)
	check(not cancelled.is_empty())
	for effect: Array in cancelled:
		same([effect[0], effect[1], effect[2] % 4], [own(client), 3, 0])


func test_only_a_player_has_presses() -> void:
	var source := SHIP + "\tis_armed = step.is_pressed(Surefoot.FIRE)"
	var level := func(net: SurefootNet) -> void:
		net.input.add_vector2("push")
		net.add_prefab(&"ship", pack(script(source).new()))
	serve(level, true)
	_spawn_ships()
	await frames(5)
	same(own(server).is_armed, false)
	server.stop()
	logged("only a `player`")


func test_a_small_budget_starves_its_client_but_spares_what_has_priority() -> void:
	loss = 0.0
	serve(_ships)
	var ends := [join(_ships), join(_ships)]
	await frames(60)
	var ships := range(30).map(func(_index: int) -> Node: return server.spawn(&"ship", SurefootNet.NOBODY, {}))
	await frames(60)
	same([server.set_budget(2, 1000), server.set_priority(ships[0], 100)], [OK, OK])
	var seen := [{}, {}]
	for _tick in 420:
		for ship: Node2D in ships:
			ship.push = Vector2(random.randf(), random.randf())
		for index in 2:
			seen[index][copy(ends[0], ships[index]).push] = true
		await frames(1)
	check(seen[0].size() > 2 * seen[1].size(), [seen[0].size(), seen[1].size()])
	var stats := [server.get_stats(2), server.get_stats(3), server.get_stats()]
	same(
		stats.map(func(counters: Dictionary) -> StringName: return counters["verdict"]), [&"bandwidth", &"healthy", &""]
	)
	check(stats[0]["longest_wait"] > 0.1 and stats[1]["longest_wait"] == 0 and "budget" in stats[0]["diagnosis"], stats)
	same([server.set_budget(2, -1), server.set_budget(9, 5000)], [FAILED, FAILED])
	logged("cannot be -1")
	logged("9")


func test_stats_count_waits_and_values_out_of_range() -> void:
	serve(_ships)
	_spawn_ships()
	var client := join(_ships)
	await frames(90)
	var before := server.get_stats()
	server.get_entities_of(2)[0].position.x = 1e5
	client.set_process(false)
	await frames(40)
	check(before["out_of_range"] == 0 and server.get_stats()["out_of_range"] > 0)
	check(server.get_stats()["ticks_waited"] > before["ticks_waited"])
	logged("position")


func test_a_forecast_bounds_what_a_match_then_costs() -> void:
	loss = 0.0
	serve(_ships)
	var client := join(_ships)
	var forecast := server.describe_budget({}, {&"ship": 20})
	await frames(60)
	var ships := range(20).map(func(_index: int) -> Node: return server.spawn(&"ship", SurefootNet.NOBODY, {}))
	var before: int = client.get_stats()["bytes_received"]
	for _tick in 300:
		for ship: Node2D in ships:
			ship.push = Vector2(random.randfn(), random.randfn())
			ship.position = ship.push.limit_length() * 2000
		await frames(1)
	var share: float = (client.get_stats()["bytes_received"] - before) / 5.0 / forecast["bytes_down"]
	check(share > 0.6 and share <= 1, share)
	same([forecast["fits"], forecast["updates_per_second"], "It fits" in forecast["text"]], [true, 20.0, true])
	var crowded := server.describe_budget({&"ship": 1}, {&"ship": 5000})
	check(not crowded["fits"] and crowded["updates_per_second"] < 5)
	for mistake: Array in [
		[{&"shpi": 1}, 0.1, "no prefab `shpi`"], [{&"ship": -1}, 0.1, "no count"], [{}, NAN, "round trip"]
	]:
		same(server.describe_budget({}, mistake[0], mistake[1]), {})
		logged(mistake[2])


func test_a_forecast_counts_a_players_command_and_leaves_the_world_alone() -> void:
	var net := new_end(func(_net: SurefootNet) -> void: pass)
	var idle := net.describe_budget({}, {})
	net.add_prefab(&"player", pack(SurefootCharacter3D.new(), [SurefootFirstPerson.new()]))
	run(net.get_parent(), 7)
	var owned := net.describe_budget({&"player": 1}, {})
	check(owned["bytes_up"] > idle["bytes_up"] + 49 * 60 / 8.0)
	check(owned["bytes_down"] > net.describe_budget({}, {&"player": 1})["bytes_down"])
	same([net.get_parent().get_tick(), net.is_running()], [7, false])

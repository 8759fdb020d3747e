extends "match.gd"
## Entities and messages that scripts declare, at 20% loss.

const SHIP := """extends Node2D
signal banged
var fuel := 100.0
func _net_declare(schema: SurefootSchema) -> void:
	schema.add_vector2("position").position().interpolate()
	schema.add_float("fuel").owner_only()
func _net_step(step: SurefootStep) -> void:
	position += step.input["push"] * 7.0 * step.delta
	fuel -= step.input["push"].length() / 3.0
	if step.input["fire"]:
		step.spawn(&"rocket", {"position": position})
		step.once(1, banged.emit)
"""
const ROCKET := """extends Node2D
var life := 90
@onready var readied := true
func _net_declare(schema: SurefootSchema) -> void:
	schema.add_vector2("position").position().interpolate()
	schema.add_uint("life", 8).owner_only()
func _net_step(step: SurefootStep) -> void:
	position.x += 30.0 * step.delta
	life -= 1 if readied or life < 90 else 2
	if life == 0:
		step.despawn()
"""
const CRATE := """extends Node3D
enum Kind {WOOD, STEEL}
var is_open := false
var small := 0
var large := 0
var label := ""
var kind := Kind.WOOD
var paint := Color.BLACK
var friend := 0
var secret := 0
var changes := 0
var health := 0.0:
	set(value):
		health = value
		changes += 1
func _net_declare(schema: SurefootSchema) -> void:
	schema.add_vector3("position").position().interpolate()
	schema.add_quaternion("quaternion").rotation().interpolate()
	schema.add_bool("is_open")
	schema.add_int("small", 8)
	schema.add_int("large", 64).varint()
	schema.add_string("label", 8)
	schema.add_enum("kind", Kind.keys())
	schema.add_color("paint")
	schema.add_entity("friend")
	schema.add_uint("secret").owner_only()
	schema.add_float("health")
	schema.add_float("lid").angle().from("rotation_degrees:x", "Lid")
"""


func _ships(net: SurefootNet) -> void:
	net.input.add_vector2("push").within(-1, 1).bits(6)
	net.input.add_bool("fire").once()
	net.add_prefab(&"ship", pack(script(SHIP).new()))
	net.add_prefab(&"rocket", pack(script(ROCKET).new()))
	net.sample_input = func() -> Dictionary:
		return {"push": Vector2.from_angle(net.get_tick() / 30.0), "fire": net.get_tick() % 40 == 0}


func _crates(net: SurefootNet) -> void:
	net.add_prefab(&"crate", pack(script(CRATE).new(), [with(Node3D.new(), {"name": "Lid"})]))


func _crates_everywhere(net: SurefootNet) -> void:
	_crates(net)
	net.settings = with(SurefootNetSettings.new(), {"unlimited_reach": true})


func _channels(net: SurefootNet) -> void:
	var order := SurefootSchema.new()
	order.add_uint("item", 8).bits(4)
	order.add_vector3("at")
	net.add_channel(&"order", order, SurefootNet.TO_SERVER)
	net.add_channel(&"chat", TYPE_STRING)
	net.add_channel(&"file", TYPE_PACKED_BYTE_ARRAY, SurefootNet.TO_CLIENT, SurefootNet.UNORDERED)


func test_every_type_of_field_reaches_a_client() -> void:
	serve(_crates_everywhere)
	var client := join(_crates_everywhere)
	var other := server.spawn(&"crate", SurefootNet.NOBODY, {})
	var crate: Node3D = server.spawn(&"crate", SurefootNet.NOBODY, {"position": Vector3(1, 2, 3)})
	await frames(90)
	var values := {"is_open": true, "large": -(1 << 60), "kind": 1, "paint": Color.ORANGE, "health": 0.25}
	values["friend"] = server.get_entity_id(other)
	with(with(crate, values), {"small": 300, "label": "Zoë <b>long", "secret": 5, "rotation": Vector3(1, 2, 3)})
	crate.get_node("Lid").rotation_degrees.x = 40
	await frames(60)
	var seen: Node3D = copy(client, crate)
	for field: String in values:
		same(seen.get(field), values[field])
	same([seen.small, seen.label, seen.secret, seen.changes], [127, "Zoë <b>", 0, 2])
	same([client.get_entity(seen.friend), SurefootNet.of(seen.get_node("Lid"))], [copy(client, other), client])
	near(seen.position, Vector3(1, 2, 3), 0.01)
	near(seen.basis.z, crate.basis.z, 0.02)
	near(seen.get_node("Lid").rotation_degrees.x, 40.0, 0.1)
	var gone := record(client.despawned)
	crate.queue_free()
	await frames(60)
	check(gone.size() == 1 and gone[0][1] == &"destroyed" and not is_instance_valid(seen))


func test_a_scripts_step_spawns_and_effects_are_predicted_exactly() -> void:
	serve(_ships, true)
	server.client_joined.connect(func(id: int) -> void: server.spawn(&"ship", id, {}))
	var client := join(_ships)
	await frames(90)
	var bangs := [record(own(client).banged), record(own(server).banged)]
	var births := record(client.spawned)
	await frames(400)
	same(corrections(client), [0, 0, 0])
	same([bangs[0].size(), bangs[1].size(), client.get_stats()["spawns_rejected"]], [10, 10, 0])
	same(births.size(), 20)
	check(client.get_stats()["spawns_confirmed"] >= 10 and client.get_entities_of(2).size() in [3, 4])
	check(own(client).fuel < 0 and copy(client, own(server)).fuel == 0)


func test_an_entity_changes_owner_and_goes_with_its_last_one() -> void:
	loss = 0.0
	serve(_crates_everywhere)
	var first := join(_crates_everywhere)
	var second := join(_crates_everywhere)
	var left := record(server.client_left)
	await frames(60)
	var crate := server.spawn(&"crate", 2, {"secret": 9})
	await frames(60)
	same([copy(first, crate).secret, copy(second, crate).secret], [9, 0])
	var handovers := record(second.owner_changed)
	same(server.set_owner_id(crate, 3), OK)
	await frames(60)
	same([copy(second, crate).secret, second.is_mine(copy(second, crate)), handovers.size()], [9, true, 1])
	second.stop()
	same(server.close_connection(3), OK)
	await frames(60)
	same([left, is_instance_valid(crate), server.get_clients()], [[[3, &"disconnected"]], false, PackedInt64Array([2])])


func test_an_interest_rule_and_the_reach_withhold_entities() -> void:
	serve(_crates)
	server.interest = func(id: int, crate: Node) -> bool: return crate.small == server.get_entities_of(id)[0].small
	server.client_joined.connect(func(id: int) -> void: server.spawn(&"crate", id, {"small": 1}))
	var client := join(_crates)
	var crates := [{"small": 1}, {"small": 2}, {"small": 1, "position": Vector3(900, 0, 0)}].map(
		func(fields: Dictionary) -> Node: return server.spawn(&"crate", SurefootNet.NOBODY, fields)
	)
	var shown := func() -> Array: return crates.map(func(crate: Node) -> bool: return copy(client, crate) != null)
	await frames(120)
	same(shown.call(), [true, false, false])
	var gone := record(client.despawned)
	server.set_viewpoint(2, Vector3(900, 0, 0))
	await frames(90)
	same(shown.call(), [false, false, true])
	check(gone.size() == 1 and gone[0][1] == &"hidden")


func test_messages_go_their_way_and_a_host_gets_its_own() -> void:
	serve(_channels, true)
	var client := join(_channels)
	var heard := [server.message_from_client, server.message_from_server, client.message_from_server].map(record)
	await frames(60)
	var file := PackedByteArray(range(9000))
	for net: SurefootNet in [server, client]:
		same(net.send_to_server(&"order", {"item": 3, "at": Vector3.ONE}), OK)
	same([server.broadcast(&"chat", "héllo"), server.send_to_client(2, &"file", file)], [OK, OK])
	await frames(180)
	var order := {"item": 3, "at": Vector3.ONE}
	same(heard[0], [[&"order", SurefootNet.HOST, order], [&"order", 2, order]])
	same(heard[1], [[&"chat", "héllo"]])
	check(heard[2].size() == 2 and [&"file", file] in heard[2] and [&"chat", "héllo"] in heard[2])
	for mistake: Array in [
		[&"order", {"item": 99}, "item"],
		[&"order", {"itme": 1}, "no field `itme`"],
		[&"order", {"at": "here"}, "`at` was declared as Vector3"],
		[&"order", 5, "dictionaries"],
		[&"file", file, "file"],
		[&"chta", "", "no channel `chta`"],
	]:
		same(client.send_to_server(mistake[0], mistake[1]), FAILED)
		logged(mistake[2])


func test_a_wrong_declaration_names_its_field() -> void:
	for mistake: Array in [
		["schema.add_float('helth')", "`helth` was declared as float, and cannot be null"],
		["schema.add_int('name', 12)", "its width is 12"],
		["schema.add_string('name', 20)", "its room is 20"],
		["schema.add_bool('visible').angle()", "visible"],
		["schema.add_bool('visible').from('visible', 'Lamp')", "no node `Lamp`"],
		["schema.add_bool('visible'); schema.add_bool('visible')", "twice"],
		["print_verbose(schema)", "adds a field"],
	]:
		var net := new_end(func(_net: SurefootNet) -> void: pass)
		var source := "extends Node2D\nfunc _net_declare(schema: SurefootSchema) -> void: "
		net.add_prefab(&"thing", pack(script(source + mistake[0]).new()))
		same([net.start_server(""), net.is_running()], [FAILED, false])
		logged(mistake[1])


func test_calls_at_the_wrong_time_are_errors_and_a_match_can_stop_in_any_signal() -> void:
	var source := "extends Node2D\nfunc _net_declare(schema: SurefootSchema) -> void: schema.add_bool('visible')\n"
	source += "func _net_step(_step: SurefootStep) -> void: SurefootNet.of(self).stop()"
	var level := func(net: SurefootNet) -> void: net.add_prefab(&"thing", pack(script(source).new()))
	serve(level)
	for mistake: Array in [
		[&"thnig", 0, {}, "no prefab"], [&"thing", 9, {}, "no client 9"], [&"thing", 0, {"x": 1}, "no property `x`"]
	]:
		same(server.spawn(mistake[0], mistake[1], mistake[2]), null)
		logged(mistake[3])
	server.client_joined.connect(func(id: int) -> void: server.spawn(&"thing", id, {}))
	var client := join(level)
	client.spawned.connect(func(_thing: Node) -> void: client.stop())
	await frames(120)
	check(not client.is_running() and server.is_running())
	server.ticked.connect(func(_tick: int) -> void: server.stop())
	var reasons := record(server.stopped)
	var gone := record(server.despawned)
	await frames(5)
	same([reasons, server.get_parent().get_child_count()], [[[""]], 2])
	same(gone.map(func(call: Array) -> StringName: return call[1]), [&"stopped"])
	same(server.broadcast(&"chat", ""), FAILED)
	logged("in no match")
	logged("use `step.once`")


func test_noise_from_a_transport_is_dropped() -> void:
	serve(_ships)
	server.client_joined.connect(func(id: int) -> void: server.spawn(&"ship", id, {}))
	var client := join(_ships)
	for _frame in 200:
		var noise := PackedByteArray(range(random.randi() % 1500).map(func(_index: int) -> int: return random.randi()))
		server.receive_datagram(99, noise)
		server.receive_datagram(2, noise.slice(0, 0))
		await frames(1)
	same(corrections(client)[2], 0)


func test_with_a_key_only_a_token_admits() -> void:
	var ends: Array[SurefootNet] = [new_end(_channels), new_end(_channels), new_end(_channels)]
	var key := SurefootNet.generate_key()
	ends[0].token_key = key
	same(ends[0].start_server("127.0.0.1:0"), OK)
	var address := "127.0.0.1:%d" % ends[0].get_port()
	same(
		[ends[1].start_client_with_token(SurefootNet.issue_token(key, 42, address)), ends[2].start_client(address)],
		[OK, OK]
	)
	await frames(120)
	same([ends[0].get_clients(), ends[1].get_local_id(), ends[2].get_local_id()], [PackedInt64Array([42]), 42, 0])
	ends[2].stop()
	same([ends[2].start_server(address), ends[2].start_client("127.0.0.1")], [FAILED, FAILED])
	logged("the address `127.0.0.1`")
	logged(address)


func test_a_node_that_is_null_freed_or_a_duplicate_is_no_entity() -> void:
	serve(_crates)
	var crate := server.spawn(&"crate", SurefootNet.NOBODY, {})
	var twin: Node = add(self, crate.duplicate())
	same([SurefootNet.of(crate), SurefootNet.of(twin)], [server, null])
	server.spawn_parent = twin
	twin.free()
	same(server.spawn_parent, null)
	same([server.find_entity(twin), server.get_entity_id(twin), SurefootNet.of(twin)], [null, 0, null])
	same([server.find_entity(null), server.is_mine(null), server.get_owner_id(null)], [null, false, 0])
	same([server.mark_teleported(twin), server.set_owner_id(null, 0)], [FAILED, FAILED])
	logged("null, freed")


func test_an_entity_can_be_freed_by_a_listener_or_a_setter() -> void:
	var source := """extends Node
var life := 0:
	set(value):
		life = value
		if has_meta("on_set"):
			get_meta("on_set").call()
func _net_declare(schema: SurefootSchema) -> void: schema.add_int("life")
func _net_step(_step: SurefootStep) -> void: pass
"""
	serve(func(net: SurefootNet) -> void: net.add_prefab(&"bomb", pack(script(source).new())), true)
	server.spawned.connect(func(entity: Node) -> void: entity.free(), CONNECT_ONE_SHOT)
	same(server.spawn(&"bomb", SurefootNet.HOST, {}), null)
	logged("freed as it was spawned")
	var bomb := server.spawn(&"bomb", SurefootNet.HOST, {})
	bomb.set_meta("on_set", func() -> void: bomb.free())
	await frames(3)
	same(server.get_entities_of(SurefootNet.HOST), [])

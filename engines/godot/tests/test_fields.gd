extends "match.gd"
## What scripts add to a declaration: types of their own, behaviours, and the limits on what travels.

const BAG := """extends Node3D
var items := {}
func _net_declare(schema: SurefootSchema) -> void:
	schema.add_bytes("items", 64).through(var_to_bytes, bytes_to_var)
	schema.add_bytes("transform", 64).through(var_to_bytes, bytes_to_var)
func _net_step(step: SurefootStep) -> void:
	items["coins"] = items.get("coins", 0) + 1
	transform = transform.translated(Vector3(step.delta, 0, 0))
"""
const PART := """extends Node
var value := 0
func _net_declare(schema: SurefootSchema) -> void:
	schema.add_int("value")
	schema.add_bool("lit").from("visible", "Lamp")
func _net_step(_step: SurefootStep) -> void: value = %s
"""
const GAUGE := """extends Node
var plain := 0.0
var coarse := 0.0
var slow := 0.0
var rumour := 0
func _net_declare(schema: SurefootSchema) -> void:
	schema.add_float("plain")
	schema.add_float("coarse").deadband(50)
	schema.add_float("slow").max_rate(1)
	schema.add_int("rumour").others_only()
"""


func _level(prefab: Callable) -> Callable:
	return func(net: SurefootNet) -> void:
		net.settings = with(SurefootNetSettings.new(), {"unlimited_reach": true})
		net.add_prefab(&"thing", pack(prefab.call()))


func _part(title: String, rule: String) -> Node:
	var part: Node = with(script(PART % rule).new(), {"name": title})
	add(part, Node2D.new(), {"name": "Lamp"})
	return part


func test_a_dictionary_and_a_transform_are_replicated_and_predicted() -> void:
	var level := _level(func() -> Node: return script(BAG).new())
	serve(level)
	server.client_joined.connect(func(id: int) -> void: server.spawn(&"thing", id, {}))
	var place := Transform3D(Basis.from_euler(Vector3(1, 2, 3)).scaled(Vector3(1, 2, 3)), Vector3(4, 5, 6))
	var chest := server.spawn(&"thing", SurefootNet.NOBODY, {"items": {"key": [1, "a"]}, "transform": place})
	var client := join(level)
	await frames(240)
	same([copy(client, chest).items, copy(client, chest).transform], [{"key": [1, "a"]}, place])
	same(corrections(client), [0, 0, 0])
	check(own(client).items["coins"] > server.get_entities_of(2)[0].items["coins"] and own(client).position.x > 2)
	chest.items["scroll"] = "x".repeat(99)
	await frames(30)
	logged("`items` has room for 64 bytes")
	same(copy(client, chest).items, {"key": [1, "a"]})


func test_bytes_keep_their_length_and_a_wrong_conversion_names_its_field() -> void:
	var level := func(net: SurefootNet, bytes: int, to_wire: Callable) -> void:
		var schema := SurefootSchema.new()
		schema.add_bytes("raw", bytes)
		schema.add_int("count").through(to_wire, str)
		net.add_channel(&"note", schema)
	serve(level.bind(8, func(text: String) -> Variant: return int(text) if text else null), true)
	var heard := record(server.message_from_client)
	var notes := [0, 3, 8].map(
		func(size: int) -> Dictionary: return {"raw": PackedByteArray(range(size)), "count": "7"}
	)
	for note: Dictionary in notes:
		server.send_to_server(&"note", note)
	await frames(3)
	same(heard.map(func(call: Array) -> Dictionary: return call[2]), notes)
	same(server.send_to_server(&"note", {"count": ""}), FAILED)
	logged("`count` was declared as int")
	same(
		[new_end(level.bind(9, str)).start_server(""), new_end(level.bind(8, Callable())).start_server("")],
		[FAILED, FAILED]
	)
	logged("`raw`: its room is 9")
	logged("`count`: `through` takes")


func test_each_node_of_a_prefab_declares_and_steps_in_the_order_of_the_tree() -> void:
	var robot := func() -> Node:
		var root := Node.new()
		add(add(root, _part("Arm", "value + 1")), _part("Hand", "get_parent().value * 2"))
		add(root, _part("Leg", "$'../Arm/Hand'.value + 1"))
		return root
	serve(_level(robot))
	var client := join(_level(robot))
	await frames(60)
	var served := server.spawn(&"thing", 2, {})
	var idle := server.spawn(&"thing", SurefootNet.NOBODY, {})
	idle.get_node("Arm/Hand/Lamp").hide()
	await frames(240)
	same(corrections(client), [0, 0, 0])
	for root: Node in [served, own(client)]:
		var arm: int = root.get_node("Arm").value
		check(arm > 100)
		same([root.get_node("Arm/Hand").value, root.get_node("Leg").value], [2 * arm, 2 * arm + 1])
	same(
		[copy(client, idle).get_node("Arm/Hand/Lamp").visible, copy(client, idle).get_node("Arm/Lamp").visible],
		[false, true]
	)
	var lampless := new_end(
		_level(func() -> Node: return add(Node.new(), with(script(PART % 0).new(), {"name": "Arm"})).get_parent())
	)
	same(lampless.start_server(""), FAILED)
	logged("`Arm.lit`: there is no node `Arm/Lamp`")


func test_a_deadband_and_a_rate_thin_out_changes_and_the_owner_lacks_what_is_for_others() -> void:
	loss = 0.0
	var level := _level(func() -> Node: return script(GAUGE).new())
	serve(level)
	var ends := [join(level), join(level)]
	await frames(60)
	var gauge := server.spawn(&"thing", 2, {"rumour": 5})
	await frames(60)
	var seen := {"plain": {}, "coarse": {}, "slow": {}}
	for tick in 240:
		for field: String in seen:
			gauge.set(field, tick)
			seen[field][copy(ends[1], gauge).get(field)] = true
		await frames(1)
	var counts := seen.values().map(func(values: Dictionary) -> int: return values.size())
	check(counts[0] > 60 and counts[1] in range(4, 7) and counts[2] in range(4, 7), counts)
	same([copy(ends[0], gauge).rumour, copy(ends[1], gauge).rumour], [0, 5])

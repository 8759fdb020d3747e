extends "suite.gd"
## Whole matches in one process. Each end has a viewport, and so physics, of its own, and they talk by `send_function`.

## Frames each way, and the chance that a datagram is lost.
var delay := 4
var loss := 0.2
var server: SurefootNet
var clients: Dictionary[int, SurefootNet] = {}
var random := RandomNumberGenerator.new()

var _on_the_way: Array[Array] = []


func _init() -> void:
	random.seed = 1


func _process(_delta: float) -> void:
	var due := _on_the_way.filter(func(datagram: Array) -> bool: return datagram[0] <= Engine.get_process_frames())
	_on_the_way.assign(
		_on_the_way.filter(func(datagram: Array) -> bool: return datagram[0] > Engine.get_process_frames())
	)
	for datagram: Array in due:
		if is_instance_valid(datagram[1]):
			datagram[1].receive_datagram(datagram[2], datagram[3])


func pack(root: Node, children: Array[Node] = []) -> PackedScene:
	for child in children:
		root.add_child(child)
	for node in root.find_children("*", "", true, false):
		node.owner = root
	var scene := PackedScene.new()
	same(scene.pack(root), OK)
	root.free()
	return scene


## `build` gets the new end's net manager, whose parent is its world.
func new_end(build: Callable, is_3d := true) -> SurefootNet:
	var world: Node = floored_3d() if is_3d else floored_2d()
	world.reparent(add(self, SubViewport.new(), {"own_world_3d": true}))
	var net: SurefootNet = add(world, SurefootNet.new(), {"uses_frame_time": true})
	build.call(net)
	return net


func serve(build: Callable, with_player := false, is_3d := true) -> void:
	server = new_end(build, is_3d)
	server.send_function = func(peer: int, bytes: PackedByteArray) -> void:
		_post(clients[peer], SurefootNet.HOST, bytes)
	same(server.start_server("", with_player), OK)


func join(build: Callable, is_3d := true) -> SurefootNet:
	var id := clients.size() + 2
	clients[id] = new_end(build, is_3d)
	clients[id].send_function = func(_peer: int, bytes: PackedByteArray) -> void: _post(server, id, bytes)
	same([server.open_connection(id), clients[id].start_client("")], [OK, OK])
	return clients[id]


func spawn_players(at: Variant) -> void:
	server.client_joined.connect(func(client: int) -> void: server.spawn(&"player", client, {"position": at}))


func own(net: SurefootNet) -> Node:
	return net.get_entities_of(net.get_local_id())[0]


func copy(net: SurefootNet, original: Node) -> Node:
	return net.get_entity(server.get_entity_id(original))


## Late input, interference and unexplained.
func corrections(net: SurefootNet) -> Array:
	var stats := net.get_stats()
	check(stats["predictions_checked"] > 20, stats)
	return [stats["late_input"], stats["interference"], stats["unexplained"]]


func _post(to: Variant, from: int, bytes: PackedByteArray) -> void:
	if random.randf() >= loss:
		_on_the_way.append([Engine.get_process_frames() + delay, to, from, bytes])

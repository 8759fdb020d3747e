extends SurefootWorld3D
## A match of knock-about. Host or join from the menu, or pass `-- --serve ADDRESS` for a server with no player.

const Player := preload("res://player.gd")
const REACH := 60.0
const HITBOXES := 1 << 1
const KNOCK_BACK := 9.0

var _scores: Dictionary[int, int] = {}

@onready var net: SurefootNet = $Net
@onready var _menu: Control = %Menu
@onready var _address: LineEdit = %Address
@onready var _bad_link: CheckBox = %BadLink
@onready var _status: Label = %Status
@onready var _board: Label = %Board


func _ready() -> void:
	var tracer := SurefootSchema.new()
	tracer.add_vector3("from").position()
	tracer.add_vector3("to").position()
	net.add_prefab(&"player", preload("res://player.tscn"))
	net.add_channel(&"tracer", tracer, SurefootNet.TO_CLIENT, SurefootNet.UNRELIABLE)
	net.add_channel(&"scores", TYPE_STRING, SurefootNet.TO_CLIENT, SurefootNet.LATEST)
	net.input.add_seen("seen")
	net.sample_input = func() -> Dictionary: return {"seen": net.get_seen()}

	var arguments := OS.get_cmdline_user_args()
	if arguments.size() == 2 and arguments[0] == "--serve":
		_menu.hide()
		if net.start_server(arguments[1]) != OK:
			get_tree().quit(1)


func _process(_delta: float) -> void:
	if net.is_server():
		_status.text = "Hosting %d on port %d" % [net.get_clients().size(), net.get_port()]
	elif net.is_running():
		var stats := net.get_stats()
		var causes := [stats["late_input"], stats["interference"], stats["unexplained"]]
		_status.text = "Round trip %d ms\n" % (1000.0 * stats["round_trip"])
		_status.text += "Corrections: %d late input, %d interference, %d unexplained" % causes


func _on_host_pressed() -> void:
	_menu.visible = net.start_server(_address.text, true) != OK


func _on_join_pressed() -> void:
	_menu.visible = net.start_client(_address.text) != OK
	if net.is_running() and _bad_link.button_pressed:
		net.simulate_link(0.15, 0.02, 0.2)


func _on_stopped(reason: String) -> void:
	_status.text = reason
	_menu.show()
	Input.mouse_mode = Input.MOUSE_MODE_VISIBLE


func _on_client_joined(client: int) -> void:
	var place := Vector3(2.0 * (_scores.size() % 5) - 4.0, 0.1, 8.0)
	var colour := Color.from_hsv(fmod(0.38 * _scores.size(), 1.0), 0.65, 0.95)
	net.spawn(&"player", client, {"position": place, "colour": colour})
	_score(client, 0)


func _on_client_left(client: int, _reason: StringName) -> void:
	_scores.erase(client)


func _on_spawned(player: Player) -> void:
	player.fired.connect(_on_fired)


func _on_message_from_server(channel: StringName, message: Variant) -> void:
	if channel == &"scores":
		_board.text = message
	else:
		_draw_tracer(message["from"], message["to"])


## The shooter hears this at once, and the server when the input arrives.
func _on_fired(client: int, tick: int, seen: int, eye: Vector3, aim: Vector3) -> void:
	var end: Vector3 = intersect_ray(eye, eye + aim * REACH).get("position", eye + aim * REACH)
	var muzzle := eye + aim + Vector3.DOWN * 0.25
	if client == net.get_local_id():
		_draw_tracer(muzzle, end)
	if not net.is_server():
		return
	for other in net.get_clients():
		if other != client:
			net.send_to_client(other, &"tracer", {"from": muzzle, "to": end})
	var victim: Player = net.rewind(client, tick, seen, _find_victim.bind(eye, end))
	if victim != null:
		victim.velocity += (aim + Vector3.UP * 0.5) * KNOCK_BACK
		_score(client, 1)


func _find_victim(from: Vector3, to: Vector3) -> Node:
	var ray := PhysicsRayQueryParameters3D.create(from, to, HITBOXES)
	ray.collide_with_areas = true
	var hit := get_world_3d().direct_space_state.intersect_ray(ray)
	return null if hit.is_empty() else net.find_entity(hit["collider"])


func _score(client: int, points: int) -> void:
	_scores[client] = _scores.get(client, 0) + points
	var lines := PackedStringArray()
	for player in _scores:
		lines.append("Player %d: %d" % [lines.size() + 1, _scores[player]])
	net.broadcast(&"scores", "\n".join(lines))


func _draw_tracer(from: Vector3, to: Vector3) -> void:
	var line := ImmediateMesh.new()
	line.surface_begin(Mesh.PRIMITIVE_LINES)
	line.surface_add_vertex(from)
	line.surface_add_vertex(to)
	line.surface_end()
	var tracer := MeshInstance3D.new()
	tracer.mesh = line
	add_child(tracer)
	get_tree().create_timer(0.2).timeout.connect(tracer.queue_free)

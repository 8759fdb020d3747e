extends SceneTree
## Runs every `test_` method of every `test_*.gd` beside it. Words after `--` pick tests by name.

const Suite := preload("suite.gd")


func _initialize() -> void:
	var errors := Suite.ErrorLog.new()
	OS.add_logger(errors)
	var picks := Array(OS.get_cmdline_user_args())
	var passed := 0
	var failed := 0
	await process_frame
	for file in DirAccess.get_files_at("res://tests"):
		if not (file.begins_with("test_") and file.ends_with(".gd")):
			continue
		var script: GDScript = load("res://tests/" + file)
		if script == null or not script.can_instantiate():
			failed += 1
			continue
		for method in script.get_script_method_list():
			var title: String = "%s: %s" % [file.get_basename(), method["name"]]
			var is_picked := picks.is_empty() or picks.any(func(pick: String) -> bool: return pick in title)
			if not (method["name"].begins_with("test_") and is_picked):
				continue
			var failures := await _run(script, method["name"], errors)
			print("%s %s" % ["ok    " if failures.is_empty() else "FAILED", title])
			for failure in failures:
				print("         ", failure)
			passed += int(failures.is_empty())
			failed += int(not failures.is_empty())
	OS.remove_logger(errors)
	print("%d passed, %d failed" % [passed, failed])
	quit(int(failed > 0 or passed == 0))


func _run(script: GDScript, method: String, errors: Suite.ErrorLog) -> PackedStringArray:
	var suite: Suite = script.new()
	suite.errors = errors
	errors.lines.clear()
	root.add_child(suite)
	await suite.call(method)
	var failures := suite.failures
	if suite.checks == 0:
		failures.append("it checked nothing")
	suite.queue_free()
	await process_frame
	await process_frame
	for line in errors.lines:
		failures.append("unexpected in the log: " + line)
	return failures

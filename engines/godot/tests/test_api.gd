extends "suite.gd"
## Every public name is in `api/godot.txt`. With SUREFOOT_REWRITE_API=1, this writes that file.


func _type(about: Dictionary, otherwise := "Variant") -> String:
	if about["class_name"]:
		return about["class_name"]
	if about["type"] == TYPE_NIL:
		return "Variant" if about["usage"] & PROPERTY_USAGE_NIL_IS_VARIANT else otherwise
	var is_typed: bool = about["hint"] in [PROPERTY_HINT_ARRAY_TYPE, PROPERTY_HINT_DICTIONARY_TYPE]
	return type_string(about["type"]) + ("[%s]" % about["hint_string"] if is_typed else "")


func _signature(about: Dictionary) -> String:
	var arguments := PackedStringArray()
	var first_default: int = about["args"].size() - about["default_args"].size()
	for argument: Dictionary in about["args"]:
		var index := arguments.size() - first_default
		var default := " = " + var_to_str(about["default_args"][index]) if index >= 0 else ""
		arguments.append("%s: %s%s" % [argument["name"], _type(argument), default])
	return "%s(%s)" % [about["name"], ", ".join(arguments)]


func _listing() -> Array[String]:
	var lines: Array[String] = []
	for title in ClassDB.get_class_list():
		if not title.begins_with("Surefoot"):
			continue
		lines.append("%s class extends %s" % [title, ClassDB.get_parent_class(title)])
		for constant in ClassDB.class_get_integer_constant_list(title, true):
			lines.append("%s const %s = %d" % [title, constant, ClassDB.class_get_integer_constant(title, constant)])
		for property in ClassDB.class_get_property_list(title, true):
			lines.append("%s var %s: %s" % [title, property["name"], _type(property)])
		for event in ClassDB.class_get_signal_list(title, true):
			lines.append("%s signal %s" % [title, _signature(event)])
		for method in ClassDB.class_get_method_list(title, true):
			var kind := "static func" if method["flags"] & METHOD_FLAG_STATIC else "func"
			lines.append("%s %s %s -> %s" % [title, kind, _signature(method), _type(method["return"], "void")])
	lines.sort()
	return lines


func test_the_classes_are_as_listed() -> void:
	var path := OS.get_environment("SUREFOOT_API")
	var actual := _listing()
	if OS.get_environment("SUREFOOT_REWRITE_API") == "1":
		var file := FileAccess.open(path, FileAccess.WRITE)
		file.store_string("\n".join(actual) + "\n")
		file.close()
	var listed := Array(FileAccess.get_file_as_string(path).replace("\r", "").split("\n", false))
	for line: String in listed.filter(func(own: String) -> bool: return own not in actual):
		print("         - ", line)
	for line: String in actual.filter(func(own: String) -> bool: return own not in listed):
		print("         + ", line)
	check(listed == actual, "api/godot.txt differs. If that is meant, run this with SUREFOOT_REWRITE_API=1")

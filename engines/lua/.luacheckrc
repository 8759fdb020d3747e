-- Only what every version of Lua has, since a host chooses its own.
std = "min"
max_line_length = 120

-- Definitions have no bodies.
files["types"] = { unused_args = false, ignore = { "241" } }

# Prints what the Godot reader makes of each level in --folder=FOLDER, up to --count=COUNT, as readers.py describes.
extends SceneTree

const MOMENT := 3.3
const ROLES := ["pickup", "hazard", "enemy", "decor"]


func _option(name: String) -> String:
	for word in OS.get_cmdline_args():
		if word.begins_with(name):
			return word.trim_prefix(name)
	return ""


func _summarise(level) -> String:
	var roles := 0
	var leaves := 0.0
	var x := 0.0
	var y := 0.0
	for spawn in level.spawns:
		var point: Vector2 = level.position(spawn, spawn.appear + 0.3 * (spawn.time - spawn.appear))
		roles += ROLES.find(level.prototypes[spawn.prototype].role)
		leaves += spawn.leave
		x += point.x
		y += point.y
	level.seek(1.0)
	var numbers := [int(level.loops), level.lanes, roles, level.due(MOMENT).size(), leaves, x, y, level.route(MOMENT)]
	numbers += level.bar_beat(MOMENT) + [level.envelope("low", MOMENT), level.envelope("intensity", MOMENT)]
	return PoolStringArray(numbers).join(" ")


func _init() -> void:
	var reader = load("res://warpbeat_level.gd")
	for number in int(_option("--count=")):
		var file := File.new()
		file.open("%s/%d.json" % [_option("--folder="), number], File.READ)
		var level = reader.new()
		var fault: String = level.parse_bytes(file.get_buffer(file.get_len()))
		print("refused " + fault.split("\n")[0] if fault else "loaded " + _summarise(level))
	quit()

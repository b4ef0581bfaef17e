# Prints what the Godot reader makes of each level in the list that --levels=FILE holds.
extends SceneTree


func _init() -> void:
	var file := File.new()
	for word in OS.get_cmdline_args():
		if word.begins_with("--levels="):
			file.open(word.trim_prefix("--levels="), File.READ)
	for each in parse_json(file.get_as_text()):
		var level = load("res://warpbeat_level.gd").new()
		var outcome: String = level.parse(to_json(each))
		if not outcome:
			outcome = "loops" if level.loops else "plays once"
		print("outcome: " + outcome)
	quit()

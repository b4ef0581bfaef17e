# Prints the Godot reader's answers to the vectors, in their own form.
extends SceneTree


func _init() -> void:
	var file := File.new()
	file.open("res://../vectors.json", File.READ)
	var sets: Array = parse_json(file.get_as_text()).sets
	var answers := []
	for set in sets:
		var level = load("res://warpbeat_level.gd").new()
		level.parse(to_json(set.level))
		var found := {moments = [], positions = [], leaves = [], plays = []}
		for moment in set.moments:
			var t: float = moment.time
			var place: Array = level.bar_beat(t)
			found.moments.append({
				time = level.seconds(place[0], place[1]), route = level.route(t), beats = level.beats(t),
				bar = place[0], beat = place[1], section = level.section_at(t).get("label", ""),
				low = level.envelope("low", t), intensity = level.envelope("intensity", t)})
		for each in set.positions:
			var point: Vector2 = level.position(level.spawns[each.spawn], each.time)
			found.positions.append({spawn = each.spawn, time = each.time, x = point.x, y = point.y})
		for spawn in level.spawns:
			found.leaves.append(spawn.leave)
		if level.game == "keys":
			found.notes = []
			for note in level.spawns:
				found.notes.append({lane = note.lane, duration = note.duration, prototype = note.prototype})
		if level.game == "events":
			found.cues = []
			for cue in level.cues:
				found.cues.append({duration = cue.get("duration", 0), properties = cue.get("properties", {})})
		for play in set.plays:
			level.seek(play.from)
			found.plays.append({from = play.from, frames = []})
			for frame in play.frames:
				var names := PoolStringArray()
				var lap_starts := []
				for item in level.due(frame.time):
					names.append(item.id if item.has("id") else item.name)
					lap_starts.append(item.lap_start)
				var answer := {time = frame.time, due = names.join(" ")}
				if level.loops:
					answer.lap_starts = lap_starts
				found.plays.back().frames.append(answer)
		answers.append(found)
	print(to_json(answers))
	quit()

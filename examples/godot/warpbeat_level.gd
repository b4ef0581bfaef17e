# Reads a Warpbeat level and answers a game's questions about it. docs/formats.md defines the file.
# Times are seconds from the start of the audio. For Godot 3.
extends Reference

const NEWEST_VERSION := 1
const CHORDS := 32
const BEHIND_THE_SHIP := 0.5

var file: Dictionary
var spawns: Array # in order of "appear"
var cues: Array

var _beats: Array
var _meter: int
var _spawn := 0
var _cue := 0
var _since := 0.0


# Returns "" on success, and else why it is not a level.
func parse(text: String) -> String:
	var parsed = null if validate_json(text) else parse_json(text)
	if not parsed is Dictionary or str(parsed.get("format")) != "warpbeat.level":
		return "this is not a Warpbeat level"
	if str(parsed.get("version")) != str(NEWEST_VERSION):
		return "the level has version %s, and this reader knows up to %d" % [parsed.get("version"), NEWEST_VERSION]
	if not parsed.has_all(["track", "depth", "prototypes", "spawns", "route"]):
		return "the level lacks its track, depth, prototypes, spawns or route"
	file = parsed
	spawns = file.spawns
	cues = file.get("cues", [])
	var has_pulse: bool = file.get("beats", []).size() >= 2
	_beats = file.beats if has_pulse else [{time = 0.0, bar = 1, beat = 1}, {time = 0.5, bar = 1, beat = 2}]
	_meter = int(file.get("tempo", {}).get("meter", 4)) if has_pulse else 4
	for path in file.get("paths", {}).values():
		_measure(path)
	for spawn in spawns:
		if not spawn.has("leave"):
			spawn.leave = _natural_leave(spawn)
	seek(0.0)
	return ""


# Call it, and clear your objects, after a seek or a loop. Objects already in flight are then due at once.
func seek(time: float) -> void:
	_since = time
	_spawn = 0
	_cue = _count_below(cues, "time", time)


# Call it every frame with the audio's time. It gives each spawn and cue once; only a spawn has an "id".
func due(time: float) -> Array:
	var found := []
	while true:
		while _spawn < spawns.size() and spawns[_spawn].leave < _since:
			_spawn += 1
		var appear: float = spawns[_spawn].appear if _spawn < spawns.size() else INF
		var cue_time: float = cues[_cue].time if _cue < cues.size() else INF
		if min(appear, cue_time) > time:
			break
		if appear <= cue_time:
			found.append(spawns[_spawn])
			_spawn += 1
		else:
			found.append(cues[_cue])
			_cue += 1
	return found


# x runs from 0 to 1 across the field, and y from the level's depth down to the ship at 0.
func position(spawn: Dictionary, time: float) -> Vector2:
	var share: float = (time - spawn.appear) / (spawn.time - spawn.appear)
	if not spawn.has("path"):
		var from: Array = spawn.get("from", [spawn.x, file.depth])
		return Vector2(from[0], from[1]).linear_interpolate(Vector2(spawn.x, 0), share)
	var path: Dictionary = file.paths[spawn.path]
	var point := _path_point(path.legs, share * path.anchor)
	return Vector2(spawn.x + (-point.x if spawn.get("mirror", false) else point.x), point.y)


# The x of a ship that flies the proven route.
func route(time: float) -> float:
	var points: Array = file.route
	var next := _count_below(points, 0, time)
	if next == 0 or next == points.size():
		return points[max(next - 1, 0)][1] if points else 0.5
	var share := inverse_lerp(points[next - 1][0], points[next][0], time)
	return lerp(points[next - 1][1], points[next][1], _eased("smoothstep", share))


# Beats since the first. The grid carries on past both ends, and is 120 BPM with no pulse.
func beats(time: float) -> float:
	var left := int(clamp(_count_below(_beats, "time", time) - 1, 0, _beats.size() - 2))
	return left + inverse_lerp(_beats[left].time, _beats[left + 1].time, time)


# [bar, beat]. The beat is 1 on a downbeat, and its fraction is the phase.
func bar_beat(time: float) -> Array:
	var count := beats(time)
	var index := int(clamp(count, 0, _beats.size() - 1))
	var into: float = _beats[index].beat - 1 + count - index
	var length := max(_beats[index].beat, _meter)
	if into >= 0 and into < length:
		return [_beats[index].bar, into + 1]
	if into >= length:
		into -= length - _meter
	var bars := floor(into / _meter)
	return [_beats[index].bar + bars, into - bars * _meter + 1]


func seconds(bar: int, beat: float) -> float:
	var index := int(min(_count_below(_beats, "bar", bar), _beats.size() - 1))
	var known: Dictionary = _beats[index]
	var overrun := max(known.beat - _meter, 0) if bar > known.bar else 0.0
	var count: float = index - known.beat + overrun + (bar - known.bar) * _meter + beat
	var left := int(clamp(count, 0, _beats.size() - 2))
	return lerp(_beats[left].time, _beats[left + 1].time, count - left)


# The first or last one outside the track, and empty if there are none.
func section_at(time: float) -> Dictionary:
	var sections: Array = file.get("sections", [])
	return sections[max(_count_below(sections, "start", time + 1e-9) - 1, 0)] if sections else {}


# "low", "mid", "high" or "intensity", from 0 to 1.
func envelope(name: String, time: float) -> float:
	var curve: Dictionary = file.get("intensity" if name == "intensity" else "envelopes", {})
	var values: Array = curve.get("values" if name == "intensity" else name, [])
	if not values:
		return 0.0
	var index := clamp(time * curve.rate, 0, values.size() - 1)
	return lerp(values[int(index)], values[int(ceil(index))], index - floor(index))


static func _count_below(items: Array, key, value: float) -> int:
	var low := 0
	var high := items.size()
	while low < high:
		var middle := (low + high) >> 1
		if items[middle][key] < value:
			low = middle + 1
		else:
			high = middle
	return low


static func _eased(name: String, s: float) -> float:
	if name == "smootherstep":
		return s * s * s * (s * (6 * s - 15) + 10)
	return s * s * (3 - 2 * s) if name == "smoothstep" else s


static func _measure(path: Dictionary) -> void:
	path.seconds = 0.0
	for leg in path.legs:
		var p := []
		for point in leg.points:
			p.append(Vector2(point[0], point[1]))
		leg.start = path.seconds
		leg.vertices = [{distance = 0.0, point = p[0]}]
		path.seconds += leg.seconds
		for i in range(0, p.size() - 3, 3):
			for chord in range(1, CHORDS + 1):
				var t := float(chord) / CHORDS
				var u := 1 - t
				var point: Vector2 = u * u * (u * p[i] + 3 * t * p[i + 1]) + t * t * (3 * u * p[i + 2] + t * p[i + 3])
				var last: Dictionary = leg.vertices.back()
				leg.vertices.append({distance = last.distance + last.point.distance_to(point), point = point})


static func _path_point(legs: Array, time: float) -> Vector2:
	var leg: Dictionary = legs[max(_count_below(legs, "start", time) - 1, 0)]
	var vertices: Array = leg.vertices
	var share := _eased(leg.get("ease", "linear"), clamp((time - leg.start) / leg.seconds, 0, 1))
	var along: float = (share + leg.get("ramp", 0) * share * (share - 1)) * vertices.back().distance
	var next := _count_below(vertices, "distance", along)
	if next == 0 or next == vertices.size():
		return vertices[max(next - 1, 0)].point
	var before: Dictionary = vertices[next - 1]
	return before.point.linear_interpolate(vertices[next].point, inverse_lerp(before.distance, vertices[next].distance, along))


func _natural_leave(spawn: Dictionary) -> float:
	var share: float = (BEHIND_THE_SHIP + file.prototypes[spawn.prototype].radius) / spawn.get("from", [0, file.depth])[1]
	if spawn.has("path"):
		share = file.paths[spawn.path].seconds / file.paths[spawn.path].anchor - 1
	return spawn.time + share * (spawn.time - spawn.appear)

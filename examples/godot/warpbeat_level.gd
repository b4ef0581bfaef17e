# Reads a Warpbeat level and answers a game's questions about it. docs/formats.md defines the file.
# Times are seconds from the start of the audio. For Godot 3.
extends Reference

const PLAIN_VERSION := 1
const NEWEST_VERSION := 2 # a loop, or another game's level
const GAME_PARTS := { # what a level of each game must have
	"ship": ["track", "depth", "prototypes", "spawns", "route"],
	"keys": ["track", "spawns"],
	"events": ["track"],
}
const FEWEST_LANES := 2
const MOST_LANES := 8
const NOTE_STAYS_SECONDS := 0.2 # after its end, unless it says when it leaves
const NOTE_SCORE := 100
const TOLERANCE := 1e-6 # what rounding may leave between times that should be equal
const SHORTEST_LOOP_SECONDS := 0.1
const MOST_LAPS_IN_FLIGHT := 1000 # bounds the work of a seek, whatever the level holds
const CHORDS := 32
const BEHIND_THE_SHIP := 0.5

var file: Dictionary
var game := "ship" # or "keys", whose spawns are notes in lanes; or "events", which has only cues
var lanes := 0 # of the keys game
var depth := 1.0 # the y at which an object enters
var prototypes := {} # a note's is "tap" or "hold"
var spawns: Array # in order of "appear"
var cues: Array
var loops := false # the level goes round and round with its track: see due()

var _beats: Array
var _meter: int
var _loop_order := [] # in a loop, an entry for each spawn
var _laps_in_flight := 0 # no spawn of a loop lasts longer than this many
var _spawn := 0 # these two count what has been passed, and in a loop run on from lap to lap
var _cue := 0
var _since := 0.0


# Returns "" on success, and else why it is not a level.
func parse(text: String) -> String:
	var parsed = null if validate_json(text) else parse_json(text)
	if not parsed is Dictionary or str(parsed.get("format")) != "warpbeat.level":
		return "this is not a Warpbeat level"
	var version := str(parsed.get("version"))
	if not version in [str(PLAIN_VERSION), str(NEWEST_VERSION)]:
		return "the level has version %s, and this reader knows up to %d" % [version, NEWEST_VERSION]
	# Version 1 readers ignore "game" and "loop", so a file of that version may hold anything under them.
	var is_plain := version == str(PLAIN_VERSION)
	var game_name := "ship" if is_plain else str(parsed.get("game", "ship"))
	var problem := _problem_with_parts(parsed, game_name)
	if problem:
		return problem
	var is_loop: bool = not is_plain and parsed.get("loop") is bool and parsed.loop
	if is_loop and parsed.track.duration < SHORTEST_LOOP_SECONDS:
		return "the track is too short to loop"
	file = parsed
	loops = is_loop
	game = game_name
	lanes = int(file.lanes) if game == "keys" else 0
	depth = file.depth if game == "ship" else 1.0
	prototypes = file.prototypes if game == "ship" else {}
	spawns = file.get("spawns", [])
	if game == "keys":
		_put_notes_in_lanes()
	cues = file.get("cues", [])
	var has_pulse: bool = file.get("beats", []).size() >= 2
	_beats = file.beats if has_pulse else [{time = 0.0, bar = 1, beat = 1}, {time = 0.5, bar = 1, beat = 2}]
	_meter = int(file.get("tempo", {}).get("meter", 4)) if has_pulse else 4
	for path in file.get("paths", {}).values():
		_measure(path)
	for spawn in spawns:
		if not spawn.has("leave"):
			spawn.leave = _natural_leave(spawn)
	for item in spawns + cues:
		item.lap_start = 0.0
	_order_loop()
	seek(0.0)
	return ""


# Call it, and clear your objects, after a seek. Objects already in flight are then due at once.
func seek(time: float) -> void:
	_since = time
	_spawn = 0
	_cue = _count_below(cues, "time", time - _lap_at(time) * file.track.duration)


# Call it every frame with the audio's time. It gives each spawn and cue once; only a spawn has an "id".
# In a level that loops, let your clock run on past the duration, and it gives each once in every lap. Take the
# item's "lap_start" off your clock for position() and for "leave". It is 0 in any other level.
func due(time: float) -> Array:
	var found := []
	while true:
		var spawn := _next_spawn()
		var cue := _cue_number(_cue)
		var appear: float = spawn.lap_start + spawn.appear if spawn else INF
		var cue_time: float = cue.lap_start + cue.time if cue else INF
		if spawn and appear <= time and appear <= cue_time:
			found.append(spawn)
			_spawn += 1
		elif cue and cue_time <= time:
			found.append(cue)
			_cue += 1
		else:
			break
	return found


# x runs from 0 to 1 across the field, and y from the level's depth down to the ship at 0.
func position(spawn: Dictionary, time: float) -> Vector2:
	var share: float = (time - spawn.appear) / (spawn.time - spawn.appear)
	if not spawn.has("path"):
		var from: Array = spawn.get("from", [spawn.x, depth])
		return Vector2(from[0], from[1]).linear_interpolate(Vector2(spawn.x, 0), share)
	var path: Dictionary = file.paths[spawn.path]
	var point := _path_point(path.legs, share * path.anchor)
	return Vector2(spawn.x + (-point.x if spawn.get("mirror", false) else point.x), point.y)


# The x of a ship that flies the proven route, in any lap of a loop. It is the middle in another game's level.
func route(clock: float) -> float:
	var time: float = clock - _lap_at(clock) * file.track.duration
	var points: Array = file.route if game == "ship" else []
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


static func _is_whole(value, low: int, high: int) -> bool:
	return value is float and value == floor(value) and value >= low and value <= high


# "" if the file has what its game needs.
static func _problem_with_parts(parsed: Dictionary, game_name: String) -> String:
	if not game_name in GAME_PARTS:
		return 'the level is for the game "%s", and this reader knows only "ship", "keys" and "events"' % game_name
	for part in GAME_PARTS[game_name]:
		if not parsed.has(part):
			return "the level lacks its " + part
	if game_name == "events" and parsed.get("spawns"):
		return "spawns must be empty, since a level of events has only cues"
	return _problem_with_notes(parsed) if game_name == "keys" else ""


static func _problem_with_notes(parsed: Dictionary) -> String:
	if not _is_whole(parsed.get("lanes"), FEWEST_LANES, MOST_LANES):
		return "lanes must be a whole number from %d to %d" % [FEWEST_LANES, MOST_LANES]
	var last_lane := int(parsed.lanes) - 1
	for index in parsed.spawns.size():
		var note: Dictionary = parsed.spawns[index]
		if not _is_whole(note.get("lane"), 0, last_lane):
			return "spawns[%d].lane must be a whole number from 0 to %d" % [index, last_lane]
		if note.get("duration", 0) < 0:
			return "spawns[%d].duration must not be negative" % index
		if note.get("leave", INF) < note.time + note.get("duration", 0) - TOLERANCE:
			return "spawns[%d] must not leave before its hold ends" % index
	return ""


# A file gives a note's lane. The rest follows from that, so that due() and position() work as in any level.
func _put_notes_in_lanes() -> void:
	for name in ["tap", "hold"]:
		prototypes[name] = {role = "pickup", radius = 0.5 / lanes, score = NOTE_SCORE, health = 1}
	for note in spawns:
		note.lane = int(note.lane)
		note.duration = note.get("duration", 0.0)
		note.x = (note.lane + 0.5) / lanes
		note.prototype = "hold" if note.duration > 0 else "tap"
		note.leave = note.get("leave", note.time + note.duration + NOTE_STAYS_SECONDS)
		note.erase("path")
		note.erase("from")


# The first lap is 0, and a level that does not loop has no other.
func _lap_at(time: float) -> float:
	return floor(time / file.track.duration) if loops else 0.0


# The order in which a loop's spawns appear as it goes round. One that enters before the seam comes last.
func _order_loop() -> void:
	_loop_order = []
	_laps_in_flight = 0
	if not loops:
		return
	var duration: float = file.track.duration
	for index in spawns.size():
		var spawn: Dictionary = spawns[index]
		var laps := _lap_at(spawn.appear)
		var laps_lasted := min(ceil((spawn.leave - spawn.appear) / duration), MOST_LAPS_IN_FLIGHT)
		_loop_order.append({appear = spawn.appear - laps * duration, index = index, laps_early = -laps})
		_laps_in_flight = int(max(_laps_in_flight, laps_lasted))
	_loop_order.sort_custom(self, "_appears_before")


func _appears_before(a: Dictionary, b: Dictionary) -> bool:
	return a.index < b.index if a.appear == b.appear else a.appear < b.appear


# A copy, since the same spawn may be in flight for two laps at once.
func _in_lap(item: Dictionary, lap: float) -> Dictionary:
	var copy := item.duplicate()
	copy.lap_start = lap * file.track.duration
	return copy


# Empty past the last. A loop's count starts from the earliest lap in which a spawn could have appeared and still
# be in flight.
func _spawn_number(number: int) -> Dictionary:
	if not loops or not spawns:
		return spawns[number] if number < spawns.size() else {}
	var entry: Dictionary = _loop_order[number % spawns.size()]
	var laps_passed := floor(float(number) / spawns.size())
	return _in_lap(spawns[entry.index], _lap_at(_since) - _laps_in_flight + laps_passed + entry.laps_early)


func _cue_number(number: int) -> Dictionary:
	if not loops or not cues:
		return cues[number] if number < cues.size() else {}
	var laps_passed := floor(float(number) / cues.size())
	return _in_lap(cues[number % cues.size()], _lap_at(_since) + laps_passed)


# Passes over those that had left before the seek. None has that appears after the first lap.
func _next_spawn() -> Dictionary:
	var most_skipped := spawns.size() * (_laps_in_flight + 1)
	var next := _spawn_number(_spawn)
	while next and _spawn < most_skipped and next.lap_start + next.leave < _since:
		_spawn += 1
		next = _spawn_number(_spawn)
	return next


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
	var share: float = (BEHIND_THE_SHIP + prototypes[spawn.prototype].radius) / spawn.get("from", [0, depth])[1]
	if spawn.has("path"):
		share = file.paths[spawn.path].seconds / file.paths[spawn.path].anchor - 1
	return spawn.time + share * (spawn.time - spawn.appear)

# Reads a Warpbeat level and answers a game's questions about it. docs/formats.md defines the file.
# Times are seconds from the start of the audio. For Godot 3.
# It is one file so that a game can copy it: the reader comes first, and then its checks.
extends Reference

const PLAIN_VERSION := 1
const NEWEST_VERSION := 2 # a loop, or another game's level
const LATEST := 1e6 # any time, in seconds
const NOTE_STAYS_SECONDS := 0.2 # after its end, unless it says when it leaves
const NOTE_SCORE := 100
const TOLERANCE := 1e-6 # what rounding may leave between times that should be equal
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


# Returns "" on success, and else where and why it is not a sound level. The last level then stays loaded.
func parse(text: String) -> String:
	var checks := Checks.new()
	var parsed := checks.read(text)
	if checks.fault:
		return checks.fault
	file = parsed
	# Version 1 readers ignore "game" and "loop", so a file of that version may hold anything under them.
	var is_plain: bool = file.version == PLAIN_VERSION
	loops = not is_plain and file.get("loop", false)
	game = "ship" if is_plain else file.get("game", "ship")
	lanes = int(file.lanes) if game == "keys" else 0
	depth = file.depth if game == "ship" else 1.0
	prototypes = file.get("prototypes", {}) if game == "ship" else {}
	spawns = file.get("spawns", [])
	if game == "keys":
		_put_notes_in_lanes()
	cues = file.get("cues", [])
	var has_pulse: bool = file.get("beats", []).size() >= 2
	_beats = file.beats if has_pulse else [{time = 0.0, bar = 1, beat = 1}, {time = 0.5, bar = 1, beat = 2}]
	_meter = int(file.get("tempo", {}).get("meter", 4)) if has_pulse else 4
	if game == "ship":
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


# The same for a file's bytes, where it also refuses those that are not UTF-8.
func parse_bytes(bytes: PoolByteArray) -> String:
	return parse(bytes.get_string_from_utf8()) if Checks.is_utf8(bytes) else "the level is not UTF-8 text"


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
	return min(spawn.time + share * (spawn.time - spawn.appear), LATEST)


# The checks of the C reader, with its bounds, which keep every sum finite. They keep the first fault and then give
# harmless values, so that a run of them needs one test at its end. A place is [value, its parent's place, key], where
# the value of one that is absent is ABSENT. They drop the file's nulls, and put its names in lower case.
class Checks:
	const ABSENT := Vector2() # which no JSON holds
	const FARTHEST := 1000.0 # any coordinate
	const SHORTEST_LOOP_SECONDS := 0.1
	const SHORTEST_FLIGHT_SECONDS := 5e-4
	const SHORTEST_LEG_SECONDS := 1e-3
	const LEAST_BEAT_SECONDS := 1e-5
	const LEAST_WAYPOINT_SECONDS := 1e-6
	const NEAREST_START := 1e-3
	const SMALLEST_RADIUS := 1e-3
	const SLOWEST_SHIP := 0.01
	const LARGEST_SEED := 9007199254740992.0
	const MOST_SPAWNS := 200000
	const MOST_RECORDS := 2000000
	const MOST_NAMED := 4096
	const MOST_LEGS := 64
	const MOST_LEG_POINTS := 3 * 64 + 1
	const DEEPEST_JSON := 2048
	const DIGITS := "0123456789"
	const HEX_DIGITS := "0123456789abcdefABCDEF"

	var fault := ""

	func read(text: String) -> Dictionary:
		var root := [_parse_strictly(text), null, ""]
		var game := _header(root)
		if game == "ship":
			_ship_game(root)
		elif game == "keys":
			_keys_game(root)
		elif _items(_optional(root, "spawns"), MOST_SPAWNS):
			_fail(_optional(root, "spawns"), "must be empty, since a level of events has only cues")
		_marks(root)
		_music(root)
		return {} if fault else root[0]

	# With no NUL, at which Godot would stop.
	static func is_utf8(bytes: PoolByteArray) -> bool:
		var bytes_left := 0 # of this character
		var code := 0
		var lowest := 0 # that needs this many bytes
		for byte in bytes:
			if bytes_left == 0 and byte > 0 and byte < 0x80:
				continue
			if byte < 0x80 or byte >= 0xf8 or (byte < 0xc0) != (bytes_left > 0):
				return false
			if bytes_left == 0:
				bytes_left = 1 if byte < 0xe0 else 2 if byte < 0xf0 else 3
				lowest = [0x80, 0x800, 0x10000][bytes_left - 1]
				code = byte & (0x3f >> bytes_left)
				continue
			code = (code << 6) | (byte & 0x3f)
			bytes_left -= 1
			if bytes_left == 0 and (code < lowest or code > 0x10ffff or (code >= 0xd800 and code <= 0xdfff)):
				return false
		return bytes_left == 0

	# Godot's own parser passes over a key that is there twice, a last comma, and much else that is not JSON. So the
	# text is first cut into its strings, its words and its punctuation. RegEx would fill Godot 3.2's log with errors.
	func _parse_strictly(text: String):
		var pieces := text.replace("\\\\", "\\/").replace('\\"', "\\/").split('"')
		var outline := PoolStringArray()
		for index in pieces.size():
			if index % 2 == 0:
				outline.append(pieces[index])
			elif not _is_string(pieces[index]):
				fault = "not valid JSON: a text holds a control character or a wrong escape"
		var values := _count_values(outline.join('"'))
		if not fault and validate_json(text):
			fault = "not valid JSON, at line " + validate_json(text)
		if fault:
			return {}
		var parsed = parse_json(text)
		if _count_parsed(parsed) != values or pieces.size() % 2 == 0:
			fault = "not valid JSON: a key is there twice, or something follows the end"
		return parsed

	static func _is_string(inside: String) -> bool:
		var escapes := inside.split("\\")
		var wants_low_half := false # of a character that is written as two escapes
		for index in range(1, escapes.size()):
			var escape := escapes[index]
			var digits := escape.substr(1, 4)
			var is_code := escape.begins_with("u") and digits.length() == 4 and not digits.lstrip(HEX_DIGITS)
			if not is_code and (wants_low_half or not escape or not escape[0] in "/bfnrt"):
				return false
			var code := ("0x" + digits).hex_to_int() if is_code else 1
			if code == 0 or wants_low_half != (code >= 0xdc00 and code <= 0xdfff):
				return false
			wants_low_half = code >= 0xd800 and code < 0xdc00
			if wants_low_half and escape.length() > 5:
				return false
		return not wants_low_half and inside.strip_escapes() == inside

	# In the outline, a quotation mark stands for each string.
	func _count_values(outline: String) -> int:
		for mark in '{}[],:"':
			outline = outline.replace(mark, " %s " % mark)
		var depth := 0
		var count := 0
		var last := ""
		for token in outline.replace("\n", " ").replace("\r", " ").replace("\t", " ").split(" ", false):
			if token == "}" or token == "]":
				depth -= 1
				if last == "," or depth < 0:
					fault = "not valid JSON: a %s comes before a %s" % [last, token]
			elif token == ":":
				count -= 1 # that was a key
			elif token == ",":
				if depth == 0:
					fault = "not valid JSON: something follows the end"
			elif depth == DEEPEST_JSON:
				fault = "not valid JSON: it is nested too deeply"
			elif token in ["{", "[", '"', "true", "false", "null"] or _is_number(token):
				depth += int(token == "{" or token == "[")
				count += 1
			else:
				fault = "not valid JSON: " + token.left(40)
			if fault:
				break
			last = token
		return count

	static func _is_number(token: String) -> bool:
		var unsigned := token.trim_prefix("-")
		var rest := unsigned.lstrip(DIGITS)
		var whole_digits := unsigned.length() - rest.length()
		if whole_digits == 0 or (whole_digits > 1 and unsigned.begins_with("0")):
			return false
		if not rest:
			var largest := "9223372036854775807" if unsigned == token else "9223372036854775808"
			return whole_digits < largest.length() or (whole_digits == largest.length() and unsigned <= largest)
		if rest.begins_with(".") and rest.length() > 1 and rest[1] in DIGITS:
			rest = rest.substr(1).lstrip(DIGITS)
		if rest.begins_with("e") or rest.begins_with("E"):
			return rest.substr(1).is_valid_integer() and rest[-1] in DIGITS and not is_inf(float(token))
		return not rest and not is_inf(float(token))

	static func _count_parsed(parsed) -> int:
		var count := 0
		var waiting := [parsed]
		while waiting:
			var value = waiting.pop_back()
			count += 1
			if value is Array or value is Dictionary:
				for inner in value if value is Array else value.values():
					waiting.append(inner)
		return count

	func _fail(place: Array, reason: String) -> void:
		var where := ""
		while place[1]:
			where = ("[%d]" % place[2] if place[2] is int else "." + place[2]) + where
			place = place[1]
		if not fault:
			fault = where.trim_prefix(".") + ": " + reason if where else reason

	static func _is_given(place: Array) -> bool:
		return not place[0] is Vector2

	func _given(place: Array) -> Array:
		if not _is_given(place):
			_fail(place, "is missing")
		return place

	func _object(place: Array) -> Dictionary:
		if place[0] is Dictionary:
			return place[0]
		if _is_given(place):
			_fail(place, "must be an object in { }")
		return {}

	func _optional(place: Array, key: String) -> Array:
		var object := _object(place)
		if object.has(key) and object[key] == null:
			object.erase(key)
		return [object.get(key, ABSENT), place, key]

	func _required(place: Array, key: String) -> Array:
		return _given(_optional(place, key))

	func _item(place: Array, index: int) -> Array:
		var is_there: bool = place[0] is Array and index < place[0].size()
		return _given([place[0][index] if is_there else ABSENT, place, index])

	func _items(place: Array, most: int) -> Array:
		var items := []
		if _is_given(place) and not place[0] is Array:
			_fail(place, "must be a list in [ ]")
		elif _is_given(place) and place[0].size() > most:
			_fail(place, "has more than the limit of %d items" % most)
		elif _is_given(place):
			for index in place[0].size():
				items.append([place[0][index], place, index])
		return items

	func _entries(place: Array) -> Array:
		var entries := []
		if _object(place).size() > MOST_NAMED:
			_fail(place, "must have at most %d entries" % MOST_NAMED)
		for name in _object(place).keys():
			entries.append(_optional(place, name))
		return entries

	func _number(place: Array, low: float, high: float, fallback := 0.0) -> float:
		if place[0] is float and place[0] >= low and place[0] <= high:
			return place[0]
		if _is_given(place):
			_fail(place, "must be a number from %s to %s" % [low, high])
		return fallback

	func _whole(place: Array, low: float, high: float) -> float:
		if place[0] is float and place[0] >= low and place[0] <= high and place[0] == floor(place[0]):
			return place[0]
		if _is_given(place):
			_fail(place, "must be a whole number from %d to %d" % [low, high])
		return low

	func _time(place: Array) -> float:
		return _number(place, -LATEST, LATEST)

	# As [x, y], since a Vector2 keeps too few digits.
	func _point(place: Array) -> Array:
		if not place[0] is Array or place[0].size() != 2:
			_fail(place, "must be a point, as [x, y]")
		return [_number(_item(place, 0), -FARTHEST, FARTHEST), _number(_item(place, 1), -FARTHEST, FARTHEST)]

	func _text(place: Array) -> String:
		if place[0] is String:
			return place[0]
		if _is_given(place):
			_fail(place, "must be text in quotes")
		return ""

	func _flag(place: Array) -> bool:
		if place[0] is bool:
			return place[0]
		if _is_given(place):
			_fail(place, "must be true or false")
		return false

	# In any case of letters. The first word is the default.
	func _choice(place: Array, words: Array) -> String:
		var is_ascii: bool = place[0] is String and place[0].to_utf8().size() == place[0].length()
		if is_ascii and place[0].to_lower() in words:
			place[1][0][place[2]] = place[0].to_lower()
			return place[0].to_lower()
		if _is_given(place):
			_fail(place, 'must be "%s" or "%s"' % [PoolStringArray(words.slice(0, -2)).join('", "'), words.back()])
		return words[0]

	func _one_of(place: Array, names: Dictionary) -> void:
		if _is_given(place) and not names.has(_text(place)):
			_fail(place, 'the level has nothing called "%s"' % _text(place))

	# Returns the time, to be the next record's `previous`.
	func _in_order(record: Array, time: float, previous: float, least_gap := 0.0) -> float:
		if time - previous < least_gap:
			_fail(record, "must be later than the one before it")
		return time

	# Returns the level's game.
	func _header(root: Array) -> String:
		if _text(_optional(root, "format")) != "warpbeat.level":
			_fail(root, "this is not a Warpbeat level")
		var version := _whole(_required(root, "version"), 1, 1e9)
		if version > NEWEST_VERSION:
			_fail(root, "the level has version %d, and this reader knows up to %d" % [version, NEWEST_VERSION])

		var track := _optional(root, "track")
		_text(_optional(track, "id"))
		_text(_optional(track, "title"))
		var duration := _number(_required(track, "duration"), 0, LATEST)
		var game := "ship"
		if version != PLAIN_VERSION:
			game = _choice(_optional(root, "game"), ["ship", "keys", "events"])
			if _flag(_optional(root, "loop")) and duration < SHORTEST_LOOP_SECONDS:
				_fail(track, "is too short to loop")
		_text(_optional(track, "artist"))
		var loop := _optional(track, "loop_points")
		if _is_given(loop):
			var start := _number(_required(loop, "start"), 0, LATEST)
			_number(_required(loop, "end"), start, LATEST)
		_text(_optional(root, "difficulty"))
		_whole(_optional(root, "seed"), 0, LARGEST_SEED)
		return game

	func _ship(ship: Array) -> void:
		var radius := _number(_optional(ship, "radius"), SMALLEST_RADIUS, 0.5)
		var speed := _number(_optional(ship, "max_speed"), SLOWEST_SHIP, 100)
		var acceleration := _number(_optional(ship, "acceleration"), SLOWEST_SHIP, 1e4)
		if radius == 0 or speed == 0 or acceleration == 0:
			_fail(ship, "must give the radius, max_speed and acceleration")

	func _prototype(prototype: Array) -> void:
		_object(_optional(prototype, "properties"))
		_choice(_required(prototype, "role"), ["pickup", "hazard", "enemy", "decor"])
		_number(_required(prototype, "radius"), SMALLEST_RADIUS, 2)
		_whole(_optional(prototype, "score"), 0, 1e6)
		_whole(_optional(prototype, "health"), 1, 1e4)

	func _path(path: Array) -> void:
		var legs := _items(_optional(path, "legs"), MOST_LEGS)
		if not legs:
			_fail(_optional(path, "legs"), "must have a leg")
		var seconds := 0.0
		var end := []
		for leg in legs:
			seconds += _number(_required(leg, "seconds"), SHORTEST_LEG_SECONDS, LATEST)
			_choice(_optional(leg, "ease"), ["linear", "smoothstep", "smootherstep"])
			_number(_optional(leg, "ramp"), -1, 1)
			var list := _optional(leg, "points")
			var items := _items(list, MOST_LEG_POINTS)
			if items.size() % 3 != 1:
				_fail(list, "must be a start, then two handles and an end for each curve")
				return
			var points := []
			for item in items:
				points.append(_point(item))
			if end and sqrt(pow(points[0][0] - end[0], 2) + pow(points[0][1] - end[1], 2)) > TOLERANCE:
				_fail(list, "must start where the leg before it ends")
			end = points.back()
		_number(_required(path, "anchor"), SHORTEST_LEG_SECONDS, seconds + TOLERANCE)

	# What the spawns of every game have. Returns their ids, as keys.
	func _spawns(spawns: Array) -> Dictionary:
		var ids := {}
		var last_appear := -INF
		for spawn in spawns:
			var id := _text(_required(spawn, "id"))
			if ids.has(id):
				_fail(spawn, '"%s" is used twice' % id)
			ids[id] = true
			var appear := _time(_required(spawn, "appear"))
			if _time(_required(spawn, "time")) - appear < SHORTEST_FLIGHT_SECONDS:
				_fail(spawn, "must appear before its time")
			if appear < last_appear:
				_fail(spawn, 'is out of order; spawns are sorted by "appear"')
			last_appear = appear
			_number(_optional(spawn, "duration"), 0, LATEST)
			_object(_optional(spawn, "properties"))
			var cause := _optional(spawn, "cause")
			_text(_optional(cause, "rule"))
			_text(_optional(cause, "source"))
			_number(_optional(cause, "strength"), 0, 1)
		return ids

	func _flight(spawn: Array, prototypes: Dictionary, paths: Dictionary) -> void:
		_number(_required(spawn, "x"), -FARTHEST, FARTHEST)
		_flag(_optional(spawn, "mirror"))
		_flag(_optional(spawn, "crosses"))
		var from := _optional(spawn, "from")
		if _is_given(from) and _point(from)[1] < NEAREST_START:
			_fail(from, "must be in front of the ship")
		var prototype := _optional(spawn, "prototype")
		_one_of(prototype, prototypes)
		_one_of(_optional(spawn, "path"), paths)
		if not _is_given(prototype):
			_fail(spawn, 'must name its "prototype"')
		_number(_optional(spawn, "leave"), _time(_optional(spawn, "time")), LATEST)

	func _ship_game(root: Array) -> void:
		_number(_required(root, "depth"), 0.1, FARTHEST)
		_ship(_optional(root, "ship"))
		var prototypes := _optional(root, "prototypes")
		for prototype in _entries(prototypes):
			_prototype(prototype)
		var paths := _optional(root, "paths")
		for path in _entries(paths):
			_path(path)
		var spawns := _items(_required(root, "spawns"), MOST_SPAWNS)
		var ids := _spawns(spawns)
		for spawn in spawns:
			_flight(spawn, _object(prototypes), _object(paths))
			_one_of(_optional(spawn, "parent"), ids)
		var previous := -INF
		for waypoint in _items(_required(root, "route"), MOST_RECORDS):
			var time := _time(_item(waypoint, 0))
			_number(_item(waypoint, 1), -FARTHEST, FARTHEST)
			previous = _in_order(waypoint, time, previous, LEAST_WAYPOINT_SECONDS)

	func _keys_game(root: Array) -> void:
		var lanes := _whole(_required(root, "lanes"), 2, 8)
		var notes := _items(_required(root, "spawns"), MOST_SPAWNS)
		_spawns(notes)
		for note in notes:
			_whole(_required(note, "lane"), 0, lanes - 1)
			var time := _time(_optional(note, "time"))
			var end := time + _number(_optional(note, "duration"), 0, LATEST)
			if _number(_optional(note, "leave"), time, LATEST, INF) < end - TOLERANCE:
				_fail(note, "must not leave before its hold ends")

	func _marks(root: Array) -> void:
		var previous := -INF
		for cue in _items(_optional(root, "cues"), MOST_RECORDS):
			_text(_required(cue, "name"))
			_number(_optional(cue, "duration"), 0, LATEST)
			_object(_optional(cue, "properties"))
			previous = _in_order(cue, _time(_required(cue, "time")), previous)
		previous = -INF
		for region in _items(_optional(root, "regions"), MOST_RECORDS):
			_text(_required(region, "name"))
			_time(_required(region, "end"))
			previous = _in_order(region, _time(_required(region, "start")), previous)
		for warning in _items(_optional(root, "warnings"), MOST_RECORDS):
			_text(_required(warning, "message"))
			_number(_optional(warning, "time"), 0, LATEST)

	func _envelopes(owner: Array, keys: Array) -> void:
		if _is_given(owner):
			_number(_required(owner, "rate"), 1e-3, 1e4)
		for key in keys:
			for share in _items(_optional(owner, key), MOST_RECORDS):
				_number(share, 0, 1)

	func _music(root: Array) -> void:
		var tempo := _optional(root, "tempo")
		_number(_optional(tempo, "bpm"), 0, 1e4)
		_flag(_optional(tempo, "compound"))
		_whole(_optional(tempo, "meter"), 1, 64)
		var bar := 0.0
		var previous := -INF
		for beat in _items(_optional(root, "beats"), MOST_RECORDS):
			bar = _whole(_required(beat, "bar"), bar, MOST_RECORDS)
			_whole(_required(beat, "beat"), 1, MOST_RECORDS)
			previous = _in_order(beat, _time(_required(beat, "time")), previous, LEAST_BEAT_SECONDS)
		previous = -INF
		for section in _items(_optional(root, "sections"), MOST_RECORDS):
			_text(_required(section, "label"))
			_number(_required(section, "intensity"), 0, 1)
			_time(_required(section, "end"))
			previous = _in_order(section, _time(_required(section, "start")), previous)
		for drum in ["kick", "snare", "hat"]:
			previous = -INF
			for hit in _items(_optional(_optional(root, "drums"), drum), MOST_RECORDS):
				previous = _in_order(hit, _time(hit), previous)
		_envelopes(_optional(root, "envelopes"), ["low", "mid", "high"])
		_envelopes(_optional(root, "intensity"), ["values"])

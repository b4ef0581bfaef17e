# Plays a level, with the ship on its proven route, or with a chart's notes falling to a line.
# A loop plays until the window is closed.
#   godot3 --path . --url=http://127.0.0.1:8080/v1/levels/slipstream/timeline
#   godot3 --path . --bundle=/path/to/bundle --level=slipstream
# With --silent it steps through the level at once and prints it, which needs no display or sound.
extends Node2D

const Source := preload("warpbeat_source.gd")
const COLOURS := {pickup = Color.aquamarine, hazard = Color.salmon, enemy = Color.violet, decor = Color.gray}
const SHIP_LINE := 0.9 # of the window's height
const SILENT_LAPS := 2 # of a loop, which is enough to cross its seam

var _source := Source.new()
var _music := AudioStreamPlayer.new()
var _objects := []
var _now := 0.0
var _lap_start := 0.0 # of the lap that the audio is in
var _audio_position := 0.0


func _ready() -> void:
	var options := {url = "http://127.0.0.1:8080/v1/levels/slipstream/timeline", difficulty = "normal"}
	for word in OS.get_cmdline_args():
		options[word.split("=")[0].trim_prefix("--")] = word.substr(word.find("=") + 1, word.length())
	add_child(_source)
	add_child(_music)
	if options.has("bundle"):
		_source.open_bundle(options.bundle, options.get("level", ""), options.difficulty)
	else:
		yield(_source.fetch(options.url + ("" if "?" in options.url else "?difficulty=" + options.difficulty)), "completed")
	printerr(_source.outcome)
	if not _source.level:
		get_tree().quit(1)
	elif options.has("silent"):
		print("audio %.1f" % _source.audio.get_length())
		var laps := SILENT_LAPS if _source.level.loops else 1
		while _now < laps * _source.level.file.track.duration:
			_advance(_now + 1.0 / 60)
		get_tree().quit()
	else:
		_source.audio.loop = _source.level.loops
		_music.stream = _source.audio
		_music.play()


func _process(_delta: float) -> void:
	if _music.playing:
		var heard := _audio_clock() + AudioServer.get_time_since_last_mix() - AudioServer.get_output_latency()
		_advance(max(heard, _now))
		update()


# The audio's position jumps back at the seam of a loop, and the level wants a clock that runs on.
func _audio_clock() -> float:
	var duration: float = _source.level.file.track.duration
	var latest := _music.get_playback_position()
	if _source.level.loops and latest < _audio_position - duration / 2:
		_lap_start += duration
	_audio_position = latest
	return _lap_start + latest


func _advance(time: float) -> void:
	_now = time
	for item in _source.level.due(time):
		print("spawn " + item.id if item.has("id") else "cue " + item.name)
		if item.has("id"):
			_objects.append(item)
	for index in range(_objects.size() - 1, -1, -1):
		if _objects[index].leave < time - _objects[index].lap_start:
			_objects.remove(index)


func _draw() -> void:
	var level := _source.level
	if not level:
		return
	var size := get_viewport_rect().size
	for spawn in _objects:
		var time: float = _now - spawn.lap_start
		var prototype: Dictionary = level.prototypes[spawn.prototype]
		if level.game == "keys" and spawn.duration > 0:
			draw_line(_pixel(spawn, time), _pixel(spawn, time - spawn.duration), Color.teal, prototype.radius * size.x)
		draw_circle(_pixel(spawn, time), prototype.radius * size.x, COLOURS[prototype.role])
	if level.game == "keys":
		draw_line(Vector2(0, SHIP_LINE) * size, Vector2(1, SHIP_LINE) * size, Color.skyblue)
	if level.game == "ship":
		draw_circle(Vector2(level.route(_now), SHIP_LINE) * size, level.file.ship.radius * size.x, Color.skyblue)


func _pixel(spawn: Dictionary, time: float) -> Vector2:
	var at := _source.level.position(spawn, time)
	return Vector2(at.x, SHIP_LINE * (1 - at.y / _source.level.depth)) * get_viewport_rect().size

# Gets a level and its audio: from the service, from the copy on disk when that is down, or from a bundle.
extends Node

const Level := preload("warpbeat_level.gd")
const CACHE := "user://warpbeat"
const TIMEOUT_MILLISECONDS := 30000

var level: Level # null if there is none
var audio := AudioStreamOGGVorbis.new()
var outcome := "no level"


# Use it as: yield(source.fetch(url), "completed")
func fetch(url: String) -> void:
	var path := CACHE.plus_file(url.sha256_text())
	var kept := _read_copy(path)
	var answer: Array = yield(_get_url(url, ["If-None-Match: " + kept.etag] if kept else []), "completed")
	if answer[0] == 200:
		# The link names this very revision's audio, whatever is published meanwhile.
		var link: String = answer[1].get("link", "<audio>").split(">")[0].trim_prefix("<")
		var folder := url.split("?")[0].get_base_dir()
		while link.begins_with("../"):
			link = link.trim_prefix("../")
			folder = folder.get_base_dir()
		var sound: Array = yield(_get_url(folder.plus_file(link), []), "completed")
		var fresh := {etag = answer[1].get("etag", ""), text = answer[2].get_string_from_utf8(), audio = sound[2]}
		if sound[0] == 200 and _use(fresh, "fetched"):
			_write_copy(path, fresh)
			return
	if kept:
		_use(kept, "unchanged" if answer[0] == 304 else "from disk")


# From a folder that `warpbeat export --bundle` wrote, such as res://levels.
func open_bundle(folder: String, name: String, difficulty: String) -> void:
	var listed := _bytes(folder.plus_file("index.json"))
	var index = parse_json(listed.get_string_from_utf8()) if listed.size() else null
	outcome = "no level: " + ("it is not in the index, or has changed" if index else "there is no index.json in " + folder)
	for entry in index.levels if index else []:
		if entry.name == name and entry.timelines.has(difficulty):
			var text := _bytes(folder.plus_file(entry.timelines[difficulty].path)).get_string_from_utf8()
			if text.sha256_text() == entry.timelines[difficulty].sha256:
				_use({text = text, audio = _bytes(folder.plus_file(entry.audio.path))}, "from disk")


func _use(copy: Dictionary, how: String) -> bool:
	var parsed := Level.new()
	var problem := parsed.parse(copy.text)
	outcome = problem if problem else how
	if not problem:
		level = parsed
		audio.data = copy.audio
	return not problem


# [status, headers by their lower-case names, body]. The status is 0 if there was no whole answer.
# HTTPRequest would be shorter, but it waits for a body after a 304.
func _get_url(url: String, headers: Array) -> Array:
	var parts := RegEx.new()
	parts.compile("^http(s?)://([^/:]+):?(\\d*)(.*)")
	var found := parts.search(url)
	var client := HTTPClient.new()
	client.read_chunk_size = 1 << 20
	if found:
		var port := int(found.get_string(3)) if found.get_string(3) else -1
		client.connect_to_host(found.get_string(2), port, found.get_string(1) == "s")
	var answer := [0, {}, PoolByteArray()]
	var asked := false
	var deadline := OS.get_ticks_msec() + TIMEOUT_MILLISECONDS
	while OS.get_ticks_msec() < deadline:
		yield(get_tree(), "idle_frame")
		client.poll()
		var status := client.get_status()
		if client.has_response():
			answer[0] = client.get_response_code()
			for line in client.get_response_headers():
				answer[1][line.split(":")[0].to_lower()] = line.substr(line.find(":") + 1, line.length()).strip_edges()
		if answer[0] and (answer[0] != 200 or status == HTTPClient.STATUS_CONNECTED):
			return answer
		if status == HTTPClient.STATUS_BODY:
			answer[2] += client.read_response_body_chunk()
		elif status == HTTPClient.STATUS_CONNECTED and not asked:
			asked = client.request(HTTPClient.METHOD_GET, found.get_string(4), headers) == OK
		elif not status in [HTTPClient.STATUS_RESOLVING, HTTPClient.STATUS_CONNECTING, HTTPClient.STATUS_REQUESTING]:
			break
	return [0, {}, PoolByteArray()]


static func _bytes(path: String) -> PoolByteArray:
	var file := File.new()
	return file.get_buffer(file.get_len()) if file.open(path, File.READ) == OK else PoolByteArray()


static func _read_copy(path: String) -> Dictionary:
	var bytes := _bytes(path)
	var copy = bytes2var(bytes) if bytes.size() else null
	return copy if copy is Dictionary else {}


# One rename replaces the ETag, the level and the audio together.
static func _write_copy(path: String, copy: Dictionary) -> void:
	var folder := Directory.new()
	var file := File.new()
	if folder.make_dir_recursive(CACHE) == OK and file.open(path + ".new", File.WRITE) == OK:
		file.store_buffer(var2bytes(copy))
		file.close()
		folder.rename(path + ".new", path)

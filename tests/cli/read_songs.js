/**
 * Prints what other people's parsers make of an exported song, as JSON with times in seconds.
 *   node read_songs.js STEPMANIA-FOLDER BEATMAP.osu...
 */
import {existsSync, readFileSync} from "node:fs";
import {ManiaRuleset} from "osu-mania-stable";
import {BeatmapDecoder} from "osu-parsers";
import {parseSong, setErrorTolerance} from "simfile-parser";

function readBeatmap(path) {
  const ruleset = new ManiaRuleset();
  const beatmap = ruleset.applyToBeatmap(new BeatmapDecoder().decodeFromString(readFileSync(path, "utf8")));
  const {title, titleUnicode, artist, artistUnicode, version} = beatmap.metadata;
  return {
    version,
    titles: [title, titleUnicode],
    artists: [artist, artistUnicode],
    mode: beatmap.originalMode,
    lanes: beatmap.totalColumns,
    audio: beatmap.general.audioFilename,
    stars: ruleset.createDifficultyCalculator(beatmap).calculate().starRating,
    notes: beatmap.hitObjects.map(({startTime, endTime, column}) => [
      startTime / 1000,
      (endTime ?? startTime) / 1000,
      column,
    ]),
    points: beatmap.controlPoints.timingPoints.map(({startTime, beatLength, timeSignature}) => ({
      time: startTime / 1000,
      period: beatLength / 1000,
      meter: timeSignature,
      hidden: beatmap.controlPoints.effectPointAt(startTime).omitFirstBarLine,
    })),
  };
}

/** The parser knows only the games of four and eight panels, and fails for a song that has neither. */
function readSimfile(folder) {
  const path = `${folder}/song.sm`;
  return existsSync(path) && /dance-(single|double):/.test(readFileSync(path, "utf8")) ? parseSong(folder) : null;
}

setErrorTolerance("bail");
const [folder, ...beatmaps] = process.argv.slice(2);
console.log(JSON.stringify({osu: beatmaps.map(readBeatmap), stepmania: readSimfile(folder)}));

/** answers.js READER VECTORS prints that module's answers to the vectors, in their own form. */
import {readFileSync} from "node:fs";

const [reader, vectors] = process.argv.slice(2);
const {Level} = await import(reader);

const answers = JSON.parse(readFileSync(vectors, "utf8")).sets.map((set) => {
  const level = new Level(set.level);
  return {
    moments: set.moments.map(({time}) => ({
      time: level.seconds(level.barBeat(time)),
      route: level.route(time),
      beats: level.beats(time),
      ...level.barBeat(time),
      section: level.sectionAt(time)?.label ?? "",
      low: level.envelope("low", time),
      intensity: level.envelope("intensity", time),
    })),
    positions: set.positions.map(({spawn, time}) => ({spawn, time, ...level.position(level.spawns[spawn], time)})),
    leaves: level.spawns.map(({leave}) => leave),
    ...(level.game === "keys" && {
      notes: level.spawns.map(({lane, duration = 0, prototype}) => ({lane, duration, prototype})),
    }),
    ...(level.game === "events" && {
      cues: level.cues.map(({duration = 0, properties = {}}) => ({duration, properties})),
    }),
    plays: set.plays.map(({from, frames}) => {
      const cursor = level.cursor(from);
      return {
        from,
        frames: frames.map(({time}) => {
          const due = cursor(time);
          return {
            time,
            due: due.map(({spawn, cue}) => spawn?.id ?? cue.name).join(" "),
            lap_starts: level.loops ? due.map(({lapStart}) => lapStart) : undefined,
          };
        }),
      };
    }),
  };
});
console.log(JSON.stringify(answers));

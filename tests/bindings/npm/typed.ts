// A game in TypeScript. It is only compiled.
import {KeysGame, Level, ShipGame, WarpbeatError, analyze, generate} from "warpbeat";
import type {Analysis, Options, Spawn} from "warpbeat";
import {Level as SameLevel} from "warpbeat/play";

export async function start(buffer: AudioBuffer, left: Float32Array, signal: AbortSignal): Promise<number> {
  const options: Options = {difficulty: "hard", seed: 3, recipe: "harvest", signal};
  const analysis: Analysis = await analyze({channels: [left, left], sampleRate: 48000});
  await analyze(buffer, {onProgress: (share) => share.toFixed(), files: {"a.mid": new Uint8Array()}});
  const level: SameLevel = new Level(await generate(analysis, options));
  level.file.warnings?.map(({message}) => message.length);
  const first: Spawn = level.spawns[0];
  new ShipGame(level, 0).advance(1, (world) => ({steer: world.step, fire: true}));
  new KeysGame(level, 0).setKey(0, true, 1);

  // @ts-expect-error there is no such difficulty
  await generate(analysis, {difficulty: "insane"});
  // @ts-expect-error the rate is missing
  await analyze({channels: [left]});
  // @ts-expect-error a position has no z
  void level.position(first, 1).z;
  return analysis.tempo.bpm + level.position(first, 1).x;
}

export const isTooLong = (error: unknown) => error instanceof WarpbeatError && error.code === "OVER_LIMIT";

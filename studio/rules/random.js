/** Randomness that is a pure function of a key, bit for bit as base/random.h has it. */

const GOLDEN_GAMMA = 0x9e3779b97f4a7c15n;

/** @type {(value: bigint) => bigint} */
const in64Bits = (value) => BigInt.asUintN(64, value);

/** Folds a value into a key with SplitMix64's finaliser. @param {bigint} key @param {bigint} value */
export function foldKey(key, value) {
  let bits = in64Bits((key ^ in64Bits(value)) + GOLDEN_GAMMA + (key << 6n));
  bits = in64Bits((bits ^ (bits >> 30n)) * 0xbf58476d1ce4e5b9n);
  bits = in64Bits((bits ^ (bits >> 27n)) * 0x94d049bb133111ebn);
  return bits ^ (bits >> 31n);
}

/** @param {bigint} key @param {Iterable<number>} wholes */
export function foldWholes(key, wholes) {
  for (const whole of wholes) key = foldKey(key, BigInt(whole));
  return key;
}

/** By their bits. @param {bigint} key @param {number[]} numbers */
export const foldDoubles = (key, numbers) => new BigUint64Array(new Float64Array(numbers).buffer).reduce(foldKey, key);

/** From 0 up to but not including 1. @param {number} seed @param {number} draw */
export const random = (seed, draw) => Number(foldKey(BigInt(seed), BigInt(draw)) >> 11n) / 2 ** 53;

/** @type {(hash: bigint) => string} */
export const hexadecimal = (hash) => hash.toString(16).padStart(16, "0");

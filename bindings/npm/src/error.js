/** @typedef {"BAD_INPUT" | "OVER_LIMIT" | "OUT_OF_MEMORY" | "FAILED"} ErrorCode the last is no fault of the input */

/** What `analyze` and `generate` reject with, unless they are aborted. The message gives the cause. */
export class WarpbeatError extends Error {
  /** @param {ErrorCode} code @param {string} message */
  constructor(code, message) {
    super(message);
    this.name = "WarpbeatError";
    this.code = code;
  }
}

/**
 * Files on their way to the server. They carry on while another page is open.
 * @typedef {{file: File, share: number, error: string}} Upload
 */
import {uploadTrack} from "../core/api.js";
import {reasonOf, toast} from "../core/dialogs.js";
import {Queue} from "../core/queue.js";

/** @type {Set<Upload>} */
export const uploads = new Set();
/** Fires "progress" as they move, and "stored" when one has become a track. */
export const uploadEvents = new EventTarget();
const queue = new Queue();

/** @param {Upload} upload */
async function send(upload) {
  try {
    const track = await uploadTrack(upload.file, (share) => {
      upload.share = share;
      uploadEvents.dispatchEvent(new Event("progress"));
    });
    if (track.status === "ready") toast(`${upload.file.name} is already here, as “${track.title}”.`);
    uploads.delete(upload);
    uploadEvents.dispatchEvent(new Event("stored"));
  } catch (error) {
    upload.error = reasonOf(error);
    uploadEvents.dispatchEvent(new Event("progress"));
  }
}

/** @param {Upload} upload */
export function enqueueUpload(upload) {
  Object.assign(upload, {share: 0, error: ""});
  queue.add(() => send(upload));
  uploadEvents.dispatchEvent(new Event("progress"));
}

/** One at a time, so that the first is analysed while the rest go up. @param {File[]} files */
export function startUploads(files) {
  for (const file of files) {
    const upload = {
      file,
      share: 0,
      error: file.size ? "" : "It is empty, or is a folder. Drop the audio files themselves.",
    };
    uploads.add(upload);
    if (!upload.error) enqueueUpload(upload);
  }
  uploadEvents.dispatchEvent(new Event("progress"));
}

window.addEventListener("beforeunload", (event) => {
  if ([...uploads].some((upload) => !upload.error)) event.preventDefault();
});

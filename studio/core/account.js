/** Who is signed in. A page is one person's for its whole life, so that their work never goes out under another name. */
import {askText, confirmNotes} from "./dialogs.js";

const TOKEN_KEY = "warpbeat.token";

/** `name` is empty on a server that asks for no token. */
export const account = {name: "", readOnly: false, isKnown: false};

/** Read once, since another tab may sign someone else in. */
let token = localStorage.getItem(TOKEN_KEY);
/** @type {Promise<void> | null} */
let asking = null;
let isSigningOut = false;

export const hasToken = () => token !== null;

/** @returns {Record<string, string>} */
export const credentials = () => (token === null ? {} : {Authorization: `Bearer ${token}`});

/** For a control that changes what the server holds. */
export const ifWritable = () => (account.readOnly ? {disabled: true, title: "Your token is read-only."} : {});

/** Never resolves. */
function startAgain() {
  location.reload();
  return new Promise(() => {});
}

/** It asks in the browser's place, whose own question would come after the token had gone. */
export async function signOut() {
  const mayLeave = window.dispatchEvent(new Event("beforeunload", {cancelable: true}));
  const note =
    "An edit or an upload is still on its way, or the browser has had no room for your unsaved work. That will be lost.";
  if (!mayLeave && !(await confirmNotes("Sign out now?", [note], "Sign out"))) return;
  isSigningOut = true;
  localStorage.removeItem(TOKEN_KEY);
  startAgain();
}

// Every module that guards work imports this one, so this listener is the first.
window.addEventListener("beforeunload", (event) => isSigningOut && event.stopImmediatePropagation());

/** @param {{name: string | null, read_only: boolean}} answer of the server */
export async function becomeAccount({name, read_only: readOnly}) {
  if (account.isKnown && account.name !== (name ?? "")) await startAgain();
  Object.assign(account, {name: name ?? "", readOnly, isKnown: true});
}

async function signIn() {
  const given = await askText({
    title: "This server needs a token",
    about: hasToken()
      ? "That token is unknown or revoked. Try another."
      : "Ask whoever runs the server for one. It stays in this browser until you sign out.",
    label: "Token",
    button: "Sign in",
    input: {type: "password", pattern: "[ -~]+", title: "A token has only plain letters, digits and signs"},
  });
  if (!given) throw new Error("this server needs a token");
  const response = await fetch("v1/me", {headers: {Authorization: `Bearer ${given}`}});
  if (response.status === 401) {
    token ??= "";
    return signIn();
  }
  if (!response.ok) throw new Error(`the server answered ${response.status}`);
  localStorage.setItem(TOKEN_KEY, given);
  await becomeAccount(await response.json());
  token = given;
}

/** Requests that are refused together share one question. */
export const askForToken = () => (asking ??= signIn().finally(() => (asking = null)));

window.addEventListener("storage", ({key}) => {
  const usesToken = account.isKnown || asking; // a level's public page does not
  if ((key === TOKEN_KEY || key === null) && usesToken && localStorage.getItem(TOKEN_KEY) !== token) startAgain();
});

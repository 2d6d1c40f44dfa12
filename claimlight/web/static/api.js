// The client of POST api/chat and api/answers.

export const MAX_CODE_POINTS = 30_000;
export const MAX_PICTURE_BYTES = 12 * 2 ** 20;
export const SERVER = new URL(".", document.currentScript.src);

// Longer than the server's own deadlines, so that its answer or error arrives first.
const TIMEOUT_MS = 160_000;
const KINDS = { 400: "rejected", 404: "expired", 413: "tooLong" };
const PICTURE_KINDS = { ...KINDS, 400: "notAPicture", 413: "largePicture" };
const RETRYABLE = new Set(["offline", "notAllowed", "down", "silent", "tooFast", "tooMany"]);

/** A failed exchange. `kind` is the key of its wording in widget.json. */
export class ChatError extends Error {
  constructor(kind, { detail, minutes } = {}) {
    super(kind);
    this.kind = kind;
    this.detail = detail;
    this.minutes = minutes;
    this.retryable = RETRYABLE.has(kind);
  }
}

/** Name the cause of a request that failed with no status. A refused origin, a proxy's error page
 * and a lost connection all look alike, so the origin is blamed only on the server's own word. */
async function whyUnreachable() {
  const ask = (mode) =>
    fetch(new URL("widget/origin", SERVER), { mode, cache: "no-store", signal: AbortSignal.timeout(5000) });
  try {
    const { allowed } = await (await ask("cors")).json();
    return allowed === false ? "notAllowed" : "down";
  } catch {
    // An answer that may not be read still shows that the connection works.
    return ask("no-cors").then(() => "down", () => "offline");
  }
}

function overLimit({ headers }) {
  const minutes = Math.ceil(headers.get("Retry-After") / 60);
  return new ChatError(minutes > 1 ? "tooMany" : "tooFast", { minutes });
}

function encode(fields) {
  if (!fields.image) return { headers: { "Content-Type": "application/json" }, body: JSON.stringify(fields) };
  const body = new FormData();
  for (const [name, value] of Object.entries(fields)) if (value) body.append(name, value);
  return { body };
}

function post(route, fields) {
  return fetch(new URL(route, SERVER), { method: "POST", ...encode(fields), signal: AbortSignal.timeout(TIMEOUT_MS) });
}

async function exchange(fields) {
  let response;
  try {
    response = await post("api/chat", fields);
  } catch (error) {
    throw new ChatError(error.name === "TimeoutError" ? "silent" : await whyUnreachable());
  }
  // A proxy in front of the server may answer with HTML.
  const answer = await response.json().catch(() => null);
  const kind = (fields.image ? PICTURE_KINDS : KINDS)[response.status] ?? "down";
  if (response.status === 429) throw overLimit(response);
  if (!response.ok) throw new ChatError(kind, { detail: response.status === 400 && answer?.error });
  if (!answer?.replies?.length) throw new ChatError("silent");
  return answer;
}

/** Send `{text, image?, language, ticket?}`, in a new conversation if the server has forgotten this one. */
export async function sendMessage(conversation, message) {
  try {
    return await exchange({ conversation, ...message });
  } catch (error) {
    if (error.kind !== "expired") throw error;
    if (!conversation) throw new ChatError("down");
    return sendMessage(undefined, message);
  }
}

export function pressButton(conversation, payload, ticket) {
  return exchange({ conversation, button: payload, ticket });
}

export async function fetchAnswers(ticket) {
  return (await post("api/answers", { ticket })).json();
}

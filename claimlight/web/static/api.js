// The client of POST api/chat.

export const MAX_CODE_POINTS = 30_000;

const ENDPOINT = new URL("../api/chat", import.meta.url);
// Longer than the server's own deadlines, so that its answer or error arrives first.
const TIMEOUT_MS = 160_000;
const KINDS = { 400: "rejected", 404: "expired", 413: "tooLong", 429: "tooFast" };
const RETRYABLE = new Set(["offline", "notAllowed", "down", "silent", "tooFast"]);

let admitted = ENDPOINT.origin === location.origin;

/** A failed exchange. `kind` is the key of its wording in strings.js. */
export class ChatError extends Error {
  constructor(kind, detail = "") {
    super(kind);
    this.kind = kind;
    this.detail = detail;
    this.retryable = RETRYABLE.has(kind);
  }
}

/** A refused origin looks like a network error, except that static files still load. */
async function whyUnreachable() {
  if (admitted) return "offline";
  const options = { cache: "no-store", signal: AbortSignal.timeout(5000) };
  const file = await fetch(new URL("icon.svg", import.meta.url), options).catch(() => null);
  return file?.ok ? "notAllowed" : "offline";
}

async function post(body) {
  let response;
  try {
    response = await fetch(ENDPOINT, {
      method: "POST",
      headers: { "Content-Type": "application/json" },
      body: JSON.stringify(body),
      signal: AbortSignal.timeout(TIMEOUT_MS),
    });
  } catch (error) {
    throw new ChatError(error.name === "TimeoutError" ? "silent" : await whyUnreachable());
  }
  admitted = true;
  // A proxy in front of the server may answer with HTML.
  const answer = await response.json().catch(() => null);
  if (response.status === 400) throw new ChatError("rejected", answer?.error);
  if (!response.ok) throw new ChatError(KINDS[response.status] ?? "down");
  if (!answer?.replies?.length) throw new ChatError("silent");
  return answer;
}

/** Send typed text, in a new conversation if the server has forgotten this one. */
export async function sendText(conversation, text, language) {
  try {
    return await post({ conversation, text, language });
  } catch (error) {
    if (error.kind !== "expired") throw error;
    if (!conversation) throw new ChatError("down");
    return sendText(undefined, text, language);
  }
}

export function pressButton(conversation, payload) {
  return post({ conversation, button: payload });
}

// The client of POST api/chat.

export const MAX_CODE_POINTS = 30_000;
export const SERVER = new URL(".", document.currentScript.src);

const ENDPOINT = new URL("api/chat", SERVER);
// Longer than the server's own deadlines, so that its answer or error arrives first.
const TIMEOUT_MS = 160_000;
const KINDS = { 400: "rejected", 404: "expired", 413: "tooLong" };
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
  // A proxy in front of the server may answer with HTML.
  const answer = await response.json().catch(() => null);
  if (response.status === 400) throw new ChatError("rejected", { detail: answer?.error });
  if (response.status === 429) throw overLimit(response);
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

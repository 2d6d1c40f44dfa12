// Reads the tag and starts the chat; docs/embedding.md lists the attributes.
// widget.py joins this and all that it imports into one script, and adds STYLES and STRINGS.

import { mount } from "./mount.js";

// currentScript is only set during this first, synchronous run.
const TAG = document.currentScript;
// Where one run of this script leaves the means to stop its chat, for the next run.
const RUNNING = Symbol.for("claimlight");

function findHost(bubble) {
  const named = document.getElementById("claimlight");
  if (named && !bubble) return named;
  const host = document.createElement("claimlight-chat");
  if (!bubble && document.body.contains(TAG)) TAG.after(host);
  else document.body.append(host);
  return host;
}

function start() {
  const hosts = [...document.querySelectorAll("#claimlight, claimlight-chat")];
  if (hosts.some((host) => host.shadowRoot?.querySelector(".widget"))) return;
  // A chat that the page has removed must not go on writing to the storage.
  window[RUNNING]?.abort();
  const { signal } = (window[RUNNING] = new AbortController());

  const { mode, title, color, colour, language, lang } = TAG.dataset;
  const bubble = mode?.trim().toLowerCase() === "bubble";
  const host = findHost(bubble);
  try {
    mount(host, { bubble, title: title?.trim(), colour: color ?? colour, language: language ?? lang, signal });
  } catch (error) {
    if (bubble) host.remove();
    (host.shadowRoot ?? host).textContent = "The chat could not load. Please reload the page. 聊天加载失败，请刷新页面。";
    throw error;
  }
}

// A moment later, so that the page's own scripts can listen for claimlight:language first.
if (document.readyState === "loading") document.addEventListener("DOMContentLoaded", () => setTimeout(start));
else setTimeout(start);

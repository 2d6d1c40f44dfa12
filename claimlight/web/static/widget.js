// Embed with <script src="/widget.js" defer></script>; docs/embedding.md lists the attributes.
(() => {
  // currentScript is only set during this first, synchronous run.
  const script = document.currentScript;
  const { mode, title, color, colour, language, lang } = script.dataset;
  const bubble = mode?.trim().toLowerCase() === "bubble";

  function findHost() {
    const named = document.getElementById("claimlight");
    if (named && !bubble) return named;
    const host = document.createElement("claimlight-chat");
    if (bubble) host.style.cssText = "position: fixed !important";
    if (!bubble && document.body.contains(script)) script.after(host);
    else document.body.append(host);
    return host;
  }

  async function start() {
    if (document.querySelector("[data-claimlight-host]")) return;
    const host = findHost();
    host.dataset.claimlightHost = bubble ? "bubble" : "inline";
    try {
      const { mount } = await import(new URL("static/mount.js", script.src));
      await mount(host, { bubble, title: title?.trim(), colour: color ?? colour, language: language ?? lang });
    } catch (error) {
      if (bubble) host.remove();
      (host.shadowRoot ?? host).textContent =
        "The chat could not load. Please reload the page. 聊天加载失败，请刷新页面。";
      throw error;
    }
  }

  if (document.readyState === "loading") document.addEventListener("DOMContentLoaded", start);
  else start();
})();

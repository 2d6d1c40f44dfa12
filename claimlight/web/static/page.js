// Keeps the page around the widget in the language chosen inside it.
document.addEventListener("claimlight:language", ({ detail: language }) => {
  document.documentElement.lang = language;
  for (const line of document.querySelectorAll("p[lang]")) line.hidden = line.lang !== language;
});

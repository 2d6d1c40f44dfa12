// Keeps the page around the widget in the language chosen inside it.
document.addEventListener("claimlight:language", ({ detail: language }) => {
  document.documentElement.lang = language;
  for (const line of document.querySelectorAll("p[lang]")) line.hidden = line.lang !== language;
});

// A file that is dropped beside the chat would otherwise open in its place.
for (const type of ["dragover", "drop"]) {
  document.addEventListener(type, (event) => {
    if (!event.dataTransfer.types.includes("Files")) return;
    event.preventDefault();
    event.dataTransfer.dropEffect = "none";
  });
}

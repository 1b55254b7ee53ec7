const form = document.getElementById("filter");
const fold = (text) => text.normalize("NFKD").replace(/[\u0300-\u036f]/g, "").toLowerCase();
const texts = new Map();

function textOf(entry) {
  if (!texts.has(entry)) texts.set(entry, fold(entry.textContent));
  return texts.get(entry);
}

function filter() {
  const words = fold(form.words.value).split(/\s+/).filter(Boolean);
  const chosen = ["who", "kind", "grade"]
    .filter((key) => form[key].value)
    .map((key) => [key, form[key].value.split(" ")]);
  const starred = form.starred.checked;
  const filtering = words.length || chosen.length || starred;
  let count = 0;
  for (const session of document.querySelectorAll(".session")) {
    const before = count;
    for (const entry of session.querySelectorAll("article")) {
      entry.hidden = !(
        (!starred || entry.classList.contains("starred")) &&
        chosen.every(([key, values]) => values.includes(entry.dataset[key])) &&
        words.every((word) => textOf(entry).includes(word))
      );
      count += !entry.hidden;
    }
    session.hidden = count === before;
  }
  form.querySelector("output").value = filtering ? `${count} found` : "";
}

form.hidden = false;
form.addEventListener("input", filter);
form.addEventListener("submit", (event) => event.preventDefault());
// A link must not point at something that the filter has hidden.
document.addEventListener("click", (event) => {
  if (event.target.closest("a")) {
    form.reset();
    filter();
  }
});
document.querySelector("nav details").open = matchMedia("(min-width: 60rem)").matches;

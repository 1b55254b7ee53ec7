// Trades a link's secret for a cookie, knocks, and waits for the GM's answer.
const secret = location.hash.slice(1);
const $ = (id) => document.getElementById(id);

async function post(path, body) {
  $("trouble").textContent = "";
  const answer = await fetch(path, {
    method: "POST",
    headers: { "Content-Type": "application/json" },
    body: JSON.stringify({ secret, ...body }),
  })
    .then((response) => response.json())
    .catch(() => ({ refusal: $("trouble").dataset.unreachable }));
  if (answer.next === "seat") {
    sessionStorage.clear(); // what someone else left unsent in this tab
    location.replace("/");
    return;
  }
  $("opening").hidden = true;
  $("trouble").textContent = answer.refusal ?? "";
  if (answer.next === "name") {
    $("knock").hidden = false;
    $("name").focus();
  }
}

async function wait() {
  try {
    while ((await (await fetch("/knock")).json()).waiting);
    location.replace("/");
  } catch {
    setTimeout(wait, 2000);
  }
}

if (document.body.dataset.view === "knocking") {
  wait();
} else {
  let knocking = false;
  $("knock").onsubmit = async (event) => {
    event.preventDefault();
    if (knocking) return;
    knocking = true;
    await post("/knock", { name: $("name").value, role: event.submitter.value });
    knocking = false;
  };
  addEventListener("hashchange", () => location.reload());
  post("/join");
}

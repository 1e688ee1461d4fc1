// The page shows one place at a time: the prompt, a script, or a lesson.
// Each place has a journal of its requests, from which its world and its transcript are made again.
import { Engine } from "./engine.js";
import { edit } from "./line.js";
import { load, save } from "./store.js";

const $ = id => document.getElementById(id);
const engine = new Engine();
const course = await (await fetch("course.json")).json();
const finished = new Set(load("finished", []));
const example = `# ranks: 2
def copy(comm, keyval, extra_state, value):
    return value + 1, True

key = MPI_Comm_create_keyval(copy, None)
MPI_Comm_set_attr(MPI_COMM_WORLD, key, 10 * rank)
twin = MPI_Comm_dup(MPI_COMM_WORLD)
print(MPI_Comm_get_attr(twin, key))
MPI_Comm_free(twin)
MPI_Comm_free_keyval(key)
`;

let place; // its name, its first request if it has one, its lesson, and its journal

function columns() {
  const letter = $("ruler").getBoundingClientRect().width / $("ruler").textContent.length;
  return Math.floor(($("transcript").clientWidth - 40) / letter);
}

function note(text) {
  $("transcript").append(Object.assign(document.createElement("p"), { className: "note", textContent: text }));
}

function show(reply) {
  $("transcript").insertAdjacentHTML("beforeend", reply.html);
  $("listing").innerHTML = reply.listing;
  $("prompt").textContent = reply.prompt;
  $("line").value ||= reply.indentation;
  $("next").hidden = !place.lesson || reply.exercise || reply.ended;
  $("exercise").hidden = !reply.exercise;
  $("onward").hidden = !reply.ended;
  for (const button of $("moves").children) button.disabled = !reply.listing;
  if (reply.ended) {
    finished.add(place.lesson.name);
    save("finished", [...finished]);
    listCourse();
  }
  if (reply.exercise || document.activeElement === $("next") && $("next").hidden) $("line").focus();
  $("transcript").scrollTop = $("transcript").scrollHeight;
}

// ask shows a request's reply, and says whether there was one.
async function ask(request) {
  const asked = place;
  const lesson = request.do === "lesson" ? place.lesson : undefined;
  $("stop").disabled = false;
  const reply = await engine.ask({ ...request, lesson, columns: columns() });
  $("stop").disabled = !engine.busy;
  if (!reply || asked !== place) return false;
  if (reply.failure) {
    note("mpish has stopped (" + reply.failure + "). Reload the page to go back to before the last line.");
    return false;
  }
  show(reply);
  return true;
}

async function act(request) {
  const { name, journal } = place;
  if (await ask(request)) {
    journal.push(request);
    save("journal " + name, journal);
  }
}

async function replay() {
  $("transcript").replaceChildren();
  $("listing").replaceChildren();
  for (const button of $("moves").children) button.disabled = true;
  if (place.name === "prompt") note("An MPI world of 4 ranks. Try: show MPI_Type_vector(4, 1, 4, MPI_INT), or: help");
  await Promise.all([place.first, ...place.journal].map(ask));
  $("line").disabled = false;
}

function startOver() {
  if (engine.busy) engine.restart();
  place = { ...place, journal: [] };
  save("journal " + place.name, []);
  return replay();
}

function listCourse() {
  $("course").replaceChildren(...course.map(({ name, title }) => {
    const link = Object.assign(document.createElement("a"), { href: "#lesson=" + encodeURIComponent(name) });
    link.textContent = title + (finished.has(name) ? " ✓" : "");
    const item = document.createElement("li");
    item.append(link);
    return item;
  }));
  for (const link of document.querySelectorAll("nav a")) {
    link.ariaCurrent = link.hash === (location.hash || "#prompt") ? "page" : null;
  }
}

// takeLinked keeps a link's script apart from the learner's own. It is shown, and not run.
function takeLinked(script) {
  if (load("link") !== script) {
    save("link", script);
    save("text linked", script);
    save("journal linked", []);
  }
}

async function visit() {
  if (engine.busy && place) engine.restart();
  const address = new URLSearchParams(location.hash.slice(1));
  const index = course.findIndex(({ name }) => name === address.get("lesson"));
  const lesson = course[index];
  let name = address.has("editor") ? "editor" : "prompt";
  if (address.has("script")) {
    name = "linked";
    takeLinked(address.get("script"));
  }
  if (lesson) name = "lesson " + lesson.name;
  place = { name, lesson, first: { do: lesson ? "lesson" : "prompt" }, journal: load("journal " + name, []) };
  $("editor").hidden = name !== "editor" && name !== "linked";
  $("source").value = load("text " + name, address.get("script") ?? example);
  $("onward").href = course[index + 1] ? "#lesson=" + encodeURIComponent(course[index + 1].name) : "#editor";
  listCourse();
  await replay();
  if (address.has("lesson") && !lesson) note("This site has no lesson named " + address.get("lesson") + ".");
  if (name === "linked" && place.journal.length === 0) note("This script came with the link. Read it, then press Run.");
  [$("next"), $("editor").hidden ? $("line") : $("source")].find(element => !element.hidden).focus();
}

async function debug() {
  await startOver();
  await act({ do: "script", text: $("source").value, ranks: Number($("ranks").value) });
}

const type = text => act({ do: "type", text });

edit(text => {
  if (text.trim() === "clear") return $("transcript").replaceChildren();
  if (text === "" && !$("next").hidden && $("prompt").textContent.startsWith("mpish")) return act({ do: "next" });
  return type(text);
}, text => engine.busy && !$("stop").disabled ? null : engine.ask({ do: "complete", text }));

for (const button of document.querySelectorAll("[data-type]")) button.onclick = () => type(button.dataset.type);
$("next").onclick = () => act({ do: "next" });
$("afresh").onclick = startOver;
$("debug").onclick = debug;
$("run").onclick = async () => {
  await debug();
  if ($("listing").textContent) await type("continue");
};
$("stop").onclick = async () => {
  engine.restart();
  await replay();
  note("Stopped. The world is as it was before that line.");
  $("line").focus();
};
$("share").onclick = () => {
  $("link").value = location.href.split("#")[0] + "#" + new URLSearchParams({ script: $("source").value });
  $("link").hidden = false;
  $("link").select();
};
$("source").oninput = () => save("text " + place.name, $("source").value);
$("source").onkeydown = event => {
  if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) $("run").click();
};
addEventListener("keydown", event => {
  if (event.key === "Escape" && !$("stop").disabled) $("stop").click();
});
addEventListener("hashchange", visit);
await visit();

// The line that is typed at the prompt, with its history and completion.
import { load, save } from "./store.js";

const input = document.getElementById("line");
const offers = document.getElementById("offers");
const mostHistory = 500;
const mostOffers = 6;
const lastWord = /\w*$/;

// edit calls enter with each line, and asks complete what may follow some text.
export function edit(enter, complete) {
  const history = load("history", []);
  let at = history.length;
  let suggestions = [];

  const before = () => input.value.slice(0, input.selectionStart);

  function accept(text) {
    input.setRangeText(text, before().search(lastWord), input.selectionStart, "end");
    input.focus();
    offer([], "");
  }

  function offer(all, hint) {
    suggestions = all.slice(0, mostOffers);
    offers.replaceChildren(...suggestions.map(({ Text, Description }) => {
      const button = Object.assign(document.createElement("button"), { textContent: Text, title: Description });
      button.tabIndex = -1;
      button.onclick = () => accept(Text);
      return button;
    }), hint);
  }

  function submit(text) {
    if (text.trim() && !text.includes("\n") && text !== history.at(-1)) {
      history.push(text);
      save("history", history.slice(-mostHistory));
    }
    at = history.length;
    input.value = "";
    offer([], "");
    enter(text);
  }

  function recall(by) {
    at = Math.max(0, Math.min(at + by, history.length));
    input.value = history[at] ?? "";
  }

  input.oninput = async () => {
    const asked = before();
    const reply = await complete(asked);
    if (reply && asked === before()) offer(reply.suggestions ?? [], reply.hint ?? "");
  };

  input.onpaste = event => {
    const text = event.clipboardData.getData("text").replace(/\r\n?/g, "\n");
    if (text.includes("\n")) {
      event.preventDefault();
      submit(input.value + text.trimEnd());
    }
  };

  input.onkeydown = event => {
    const actions = {
      Enter: () => submit(input.value),
      ArrowUp: () => recall(-1),
      ArrowDown: () => recall(1),
      Escape: () => offer([], ""),
      // With nothing to complete, Tab moves on as it does anywhere.
      Tab: suggestions.length > 0 && !event.shiftKey && (() => accept(suggestions[0].Text)),
    };
    if (actions[event.key] && !event.isComposing) {
      event.preventDefault();
      actions[event.key]();
    }
  };
}

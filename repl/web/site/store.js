// What the learner has done is kept in the browser, apart for each site on a host.
const prefix = "mpish 1 " + location.pathname.replace(/index\.html$/, "") + " ";

export function load(name, otherwise) {
  try {
    return JSON.parse(localStorage.getItem(prefix + name)) ?? otherwise;
  } catch {
    return otherwise;
  }
}

export function save(name, value) {
  try {
    localStorage.setItem(prefix + name, JSON.stringify(value));
  } catch {
    document.getElementById("notice").textContent = "This browser is not keeping your work: copy it before you leave.";
  }
}

// Questions and replies reach the page through textContent only.
const PAGE = 50;
const byId = (id) => document.getElementById(id);
const runs = JSON.parse(byId("data").textContent);
const filters = {
  all: () => true,
  wrong: (sample) => sample.score < 1,
  right: (sample) => sample.score === 1,
  unanswered: (sample) => "status" in sample,
  flipped: (sample) => "before" in sample,
};
let run, matching;

function element(tag, text, className) {
  return Object.assign(document.createElement(tag), { textContent: text ?? "", className: className ?? "" });
}

function mark({ status, score }) {
  if (status === "error") return ["error", "error"];
  if (score === undefined) return ["", ""];
  return score === 1 ? ["right", "right"] : [score === 0 ? "wrong" : score.toFixed(2), "wrong"];
}

function step({ text, commands = [], seconds = 0, usage = {} }, number) {
  const ran = commands.map(({ command, output, exit_code }) => {
    const block = element("pre", "", "code");
    block.append(element("b", `$ ${command}\n`), element("span", output, exit_code === 0 ? "" : "wrong"));
    return block;
  });
  const heading = `Turn ${number + 1} · ${seconds.toFixed(1)} s · ${usage.output_tokens ?? 0} tokens written`;
  return [element("h3", heading), ...(text ? [element("pre", text)] : []), ...ran];
}

function row(sample) {
  const { id, repeat, group, prompt, reply, before, trajectory, verifier, patch, marks = [], ...facts } = sample;
  const answer = sample.reason ?? (trajectory ? `${trajectory.length} turns` : marks.length ? "judged" : `said ${sample.prediction ?? "nothing"}`);
  const summary = element("summary");
  summary.append(
    element("span", ...mark(sample)),
    element("span", repeat ? `${id} (repeat ${repeat + 1})` : id),
    element("span", sample.target ? `${answer}, key ${sample.target}` : answer),
    element("span", prompt.slice(0, 200), "faint"),
  );
  const details = element("details");
  details.append(summary);
  details.addEventListener("toggle", () => {
    const question = element("pre");
    question.append(element("span", run.groups[group].opening, "faint"), prompt);
    details.append(element("h3", "Prompt"), question);
    if (trajectory) details.append(...trajectory.flatMap(step));
    else if (reply !== undefined) details.append(element("h3", "Reply"), element("pre", reply));
    const judged = marks.map(({ criterion, score, reason }) => `${score}  ${criterion}\n   ${reason}`).join("\n");
    for (const [title, text] of [["Judge", judged], ["Verifier", verifier], ["Patch", patch]]) {
      if (text) details.append(element("h3", title), element("pre", text, "code"));
    }
    const lines = Object.entries(facts).map(([key, value]) => `${key}: ${JSON.stringify(value)}`);
    if (before !== undefined) lines.push(`score in ${run.against}: ${before}`);
    details.append(element("h3", "Record"), element("pre", lines.join("\n")));
  }, { once: true });
  return details;
}

function showMore() {
  const list = byId("samples");
  list.append(...matching.slice(list.childElementCount, list.childElementCount + PAGE).map(row));
  byId("more").hidden = list.childElementCount >= matching.length;
}

function filter(also) {
  const wanted = [byId("group").value, also].filter(Boolean), show = byId("show").value, words = byId("search").value.toLowerCase();
  matching = run.samples.filter((sample) =>
    filters[show](sample) &&
    wanted.every((label) => run.groups[sample.group].labels.includes(label)) &&
    (!words || [sample.id, sample.prompt, sample.reply].some((text) => text?.toLowerCase().includes(words))));
  const count = (number) => number.toLocaleString("en");
  byId("count").textContent = `${count(matching.length)} of ${count(run.samples.length)}` +
    (also ? `, ${also}` : "") +
    (show === "flipped" ? `, against ${run.against}` : "") +
    (run.leftOut ? `; ${count(run.leftOut)} more are in samples.jsonl` : "");
  byId("samples").replaceChildren();
  showMore();
}

function chooseRun() {
  run = runs[byId("run").selectedIndex];
  const chosen = byId("group").value;
  const labels = [...new Set(run.groups.flatMap((group) => group.labels))].sort();
  const options = labels.map((label) => new Option(label, label, false, label === chosen));
  byId("group").replaceChildren(new Option("all groups", ""), ...options);
  filter();
}

function showCell({ run: number, row, column }) {
  byId("run").selectedIndex = number;
  chooseRun();
  const labels = run.groups.flatMap((group) => group.labels);
  const [concept, dimension] = [`concept: ${row}`, labels.find((label) => label === `dimension: ${column}`)];
  Object.entries({ group: concept, show: "all", search: "" }).forEach(([id, value]) => (byId(id).value = value));
  filter(dimension);
  for (const details of document.querySelectorAll("#samples details:has(.wrong)")) details.open = true;
  byId("run").parentElement.scrollIntoView();
}

for (const cell of document.querySelectorAll(".heat button")) cell.addEventListener("click", () => showCell(cell.dataset));
byId("run").append(...runs.map(({ name }) => new Option(name)));
byId("run").addEventListener("change", chooseRun);
for (const id of ["group", "show", "search"]) byId(id).addEventListener("input", () => filter());
byId("more").addEventListener("click", showMore);
chooseRun();

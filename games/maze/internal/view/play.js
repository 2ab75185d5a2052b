// A cell is "X", an arrow or a number, as in records. Every arrow that the player draws lies on a ray.
const arrows = ["↑", "↗", "→", "↘", "↓", "↙", "←", "↖"];
const steps = [[-1, 0], [-1, 1], [0, 1], [1, 1], [1, 0], [1, -1], [0, -1], [-1, -1]];
const drawKeys = ["KeyW", "KeyE", "KeyD", "KeyC", "KeyX", "KeyZ", "KeyA", "KeyQ"];
const padKeys = ["Numpad8", "Numpad9", "Numpad6", "Numpad3", "Numpad2", "Numpad1", "Numpad4", "Numpad7"];
const moveKeys = { ArrowUp: 0, ArrowRight: 2, ArrowDown: 4, ArrowLeft: 6 };
const unit = 100, edge = 55; // in the picture: a cell, and the margin for labels

const element = (id) => document.getElementById(id);
const board = element("board");
const games = [];
let game, drag = null;

const isNumber = (cell) => /^\d/.test(cell);
const rowOf = (at) => Math.floor(at / game.width);
const columnOf = (at) => at % game.width;
const place = (at) => `row ${rowOf(at) + 1}, column ${columnOf(at) + 1}`;
const indexes = (test) => game.cells.flatMap((cell, at) => (test(cell, at) ? [at] : []));
const isDrawn = (at) => game.given[at] === "X" && game.cells[at] !== "X";

// The index of the cell some steps away, or -1 off the grid.
function along(at, direction, count) {
  const row = rowOf(at) + steps[direction][0] * count, column = columnOf(at) + steps[direction][1] * count;
  return row >= 0 && row < game.height && column >= 0 && column < game.width ? row * game.width + column : -1;
}

function rayLength(number, direction) {
  let length = 0;
  while (game.cells[along(number, direction, length + 1)] === arrows[direction]) length++;
  return length;
}

const total = (number) => steps.reduce((sum, _, direction) => sum + rayLength(number, direction), 0);

// The number that a cell holds or on whose ray it lies, or -1.
function sourceOf(at, cells = game.cells) {
  const arrow = cells[at], direction = arrows.indexOf(arrow);
  while (direction >= 0 && cells[at] === arrow) at = along(at, direction, -1);
  return isNumber(cells[at]) ? at : -1;
}

// Makes a ray as long as the maze allows up to a length, and cuts the rays that it crosses.
function setRay(number, direction, length) {
  const before = rayLength(number, direction);
  for (let k = 1; k <= Math.max(length, before); k++) {
    const at = along(number, direction, k);
    if (game.given[at] === "X") game.cells[at] = k <= length ? arrows[direction] : "X";
    else if (game.given[at] !== arrows[direction]) break;
  }
  dropLooseArrows();
}

function dropLooseArrows() {
  for (const at of indexes((_, at) => isDrawn(at) && sourceOf(at) < 0)) game.cells[at] = "X";
}

function erase(at) {
  if (isDrawn(at)) game.cells[at] = "X";
  dropLooseArrows();
}

const isSolved = () => game.cells.every((cell, at) => (isNumber(cell) ? total(at) === Number(cell) : sourceOf(at) >= 0));

// A browser may refuse storage to a local file. The game then lasts as long as the page.
function stored(value) {
  try {
    const key = `arrow-maze ${game.width} ${game.given}`;
    return value === undefined ? localStorage.getItem(key) : localStorage.setItem(key, value);
  } catch {
    return null;
  }
}

// Ends a move that started from the cells before.
function commit(before) {
  if (String(before) === String(game.cells)) return render();
  game.history.push(before);
  changed();
}

function change(action) {
  const before = [...game.cells];
  action();
  commit(before);
}

function changed() {
  stored(String(game.cells));
  say("");
}

function say(text, marked = [], colour = "#ffd5d5") {
  Object.assign(game, { marked, colour, hinted: null });
  element("status").textContent = isSolved() ? "Solved." : text;
  element("status").className = isSolved() ? "solved" : "";
  render();
}

function undo() {
  if (game.history.length > 0) game.cells = game.history.pop();
  changed();
}

// Reports the mistakes, if there are any. With several solutions, only a broken rule is one.
function showMistakes() {
  const wrong = game.unique
    ? indexes((cell, at) => isDrawn(at) && cell !== game.solution[at])
    : indexes((cell, at) => isNumber(cell) && total(at) > Number(cell));
  if (wrong.length > 0) {
    const more = wrong.length > 1 ? ` In all, ${wrong.length} cells are marked.` : "";
    say(`The ${game.unique ? "arrow" : "total of the rays"} at ${place(wrong[0])} is wrong.${more}`, wrong);
  }
  return wrong.length > 0;
}

function check() {
  const empty = indexes((cell) => cell === "X").length;
  const sound = game.unique ? "No mistakes so far" : "No number has too many arrows";
  if (!showMistakes()) say(`${sound}, with ${empty} ${empty === 1 ? "cell" : "cells"} to fill.`);
}

// The first press gives the reason, and the second draws the arrows.
function hint() {
  if (game.hinted) {
    const cells = game.hinted;
    return change(() => cells.forEach((at) => {
      const number = sourceOf(at, game.solution), direction = arrows.indexOf(game.solution[at]);
      const length = Math.max(Math.abs(rowOf(at) - rowOf(number)), Math.abs(columnOf(at) - columnOf(number)));
      setRay(number, direction, Math.max(length, rayLength(number, direction)));
    }));
  }
  const open = (at) => game.cells[at] !== game.solution[at], first = game.cells.findIndex((_, at) => open(at));
  if (isSolved() || showMistakes()) return;
  const next = game.hints.find((step) => step.cells.some(open))
    ?? { text: `${game.unique ? "The" : "One"} solution has ${game.solution[first]} at ${place(first)}.`, cells: [first] };
  const cells = next.cells.filter(open);
  say(`${next.text} Press Hint again to draw it.`, cells, "#fff0a8");
  game.hinted = cells;
}

function render() {
  const x = (at) => (columnOf(at) + 0.5) * unit, y = (at) => (rowOf(at) + 0.5) * unit;
  const square = (at, rest) => `<rect x="${x(at) - 50}" y="${y(at) - 50}" width="100" height="100" ${rest}/>`;
  const head = (at, direction, colour, tail = "") => `<path transform="translate(${x(at)} ${y(at)}) rotate(${45 * direction})" `
    + `d="M0-22L15 10H-15Z${tail}" fill="${colour}"/>`;
  const text = (x, y, size, colour, words) => `<text x="${x}" y="${y + 0.36 * size}" font-size="${size}" fill="${colour}">${words}</text>`;
  const parts = indexes((_, at) => arrows.includes(game.given[at])).map((at) => square(at, 'fill="#e9e9e9"'));
  parts.push(...game.marked.map((at) => square(at, `class="marked" fill="${game.colour}"`)));
  for (let row = 0; row <= game.height; row++) {
    parts.push(`<path d="M0 ${row * unit}H${game.width * unit}" stroke="#c4c4c4" stroke-width="2.5"/>`);
    if (row > 0) parts.push(text(-28, (row - 0.5) * unit, 28, "#767676", row));
  }
  for (let column = 0; column <= game.width; column++) {
    parts.push(`<path d="M${column * unit} 0V${game.height * unit}" stroke="#c4c4c4" stroke-width="2.5"/>`);
    if (column > 0) parts.push(text((column - 0.5) * unit, -26, 28, "#767676", column));
  }
  indexes(isNumber).forEach((number, n) => {
    const colour = palette[n % palette.length], left = Number(game.cells[number]) - total(number);
    steps.forEach((_, direction) => {
      const length = rayLength(number, direction), end = along(number, direction, length);
      if (length > 0) parts.push(`<path d="M${x(number)} ${y(number)}L${x(end)} ${y(end)}" stroke="${colour}" stroke-width="6"/>`);
      for (let k = 1; k <= length; k++) parts.push(head(along(number, direction, k), direction, colour));
    });
    const ring = left < 0 ? 'stroke="#d00000" stroke-dasharray="12 6" stroke-width="9"' : `stroke="${colour}" stroke-width="5"`;
    parts.push(`<circle cx="${x(number)}" cy="${y(number)}" r="36" fill="${left === 0 ? colour : "#fff"}" ${ring}/>`,
      text(x(number), y(number), Math.min(44, 90 / game.cells[number].length), left === 0 ? "#fff" : colour, game.cells[number]));
  });
  for (const at of indexes((_, at) => arrows.includes(game.given[at]))) {
    parts.push(head(at, arrows.indexOf(game.given[at]), "#222", "M-4 9H4V30H-4Z"));
  }
  board.innerHTML = parts.join("") + square(game.cursor, 'id="cursor"');
  board.setAttribute("aria-label", `The maze, at ${place(game.cursor)}: ${game.cells[game.cursor].replace("X", "empty")}`);
  element("undo").disabled = game.history.length === 0;
}

function show(index) {
  const { maze, solution, unique, hints } = mazes[index];
  const started = games[index];
  game = games[index] ??= {
    width: maze[0].length, height: maze.length, given: maze.flat(), solution: solution.flat(), unique, hints, history: [],
  };
  if (!started) {
    const saved = stored()?.split(",") ?? [];
    game.cells = game.given.map((cell, at) => (cell === "X" && arrows.includes(saved[at]) ? saved[at] : cell));
    game.cursor = game.given.findIndex(isNumber);
  }
  const width = game.width * unit + edge + 5, height = game.height * unit + edge + 5;
  board.setAttribute("viewBox", `${-edge} ${-edge} ${width} ${height}`);
  // It fits the window, unless its cells would be too small to hit.
  board.style.width = `max(${width * 0.2}px, min(100%, ${width * 0.72}px, (100vh - 200px) * ${width / height}))`;
  element("choice").value = index;
  element("next").disabled = index === mazes.length - 1;
  say("");
}

// Where a pointer is, in cells.
function pointed(event) {
  const { x, y } = new DOMPoint(event.clientX, event.clientY).matrixTransform(board.getScreenCTM().inverse());
  const row = Math.floor(y / unit), column = Math.floor(x / unit);
  const inside = row >= 0 && row < game.height && column >= 0 && column < game.width;
  return { x: x / unit, y: y / unit, at: inside ? row * game.width + column : -1 };
}

board.addEventListener("pointerdown", (event) => {
  const { at } = pointed(event);
  if (drag || event.button !== 0 || at < 0) return;
  board.setPointerCapture(event.pointerId);
  board.classList.remove("keys");
  game.cursor = at;
  drag = { pointer: event.pointerId, start: at, number: sourceOf(at), before: [...game.cells], moved: false };
});

board.addEventListener("pointermove", (event) => {
  if (drag?.pointer !== event.pointerId || drag.number < 0) return;
  const { x, y, at } = pointed(event);
  drag.moved ||= at !== drag.start;
  if (!drag.moved) return;
  const across = x - columnOf(drag.number) - 0.5, down = y - rowOf(drag.number) - 0.5;
  const held = arrows.indexOf(drag.before[drag.start]);
  const direction = held >= 0 ? held : (Math.round(Math.atan2(across, -down) / (Math.PI / 4)) + 8) % 8;
  const [rows, columns] = steps[direction];
  const length = Math.max(0, Math.round((rows * down + columns * across) / (rows * rows + columns * columns)));
  game.cells = [...drag.before];
  if (length > 0 || held >= 0) setRay(drag.number, direction, length);
  render();
});

function endDrag(event) {
  if (drag?.pointer !== event.pointerId) return;
  if (event.type === "pointercancel") game.cells = [...drag.before];
  else if (!drag.moved) erase(drag.start);
  commit(drag.before);
  drag = null;
}
board.addEventListener("pointerup", endDrag);
board.addEventListener("pointercancel", endDrag);

function lengthen(direction) {
  const number = sourceOf(game.cursor);
  if (number < 0) return say("Move to a number, or onto one of its rays, to draw.");
  change(() => {
    setRay(number, direction, rayLength(number, direction) + 1);
    game.cursor = along(number, direction, rayLength(number, direction));
  });
}

document.addEventListener("keydown", (event) => {
  const key = event.key.toLowerCase(), command = event.ctrlKey || event.metaKey;
  const direction = Math.max(drawKeys.indexOf(event.code), padKeys.indexOf(event.code));
  const onControl = event.target.matches("select") || (event.target.matches("button") && key === "enter");
  if (drag || onControl || event.altKey || (command && key !== "z")) return;
  if (command || key === "u") undo();
  else if (direction >= 0) lengthen(direction);
  else if (key === "h") hint();
  else if (key === "enter") check();
  else if (key === "backspace" || key === "delete") {
    const at = game.cursor;
    if (isDrawn(at)) game.cursor = along(at, arrows.indexOf(game.cells[at]), -1);
    change(() => erase(at));
  } else if (event.key in moveKeys) {
    const next = along(game.cursor, moveKeys[event.key], 1);
    if (next >= 0) game.cursor = next;
    render();
  } else return;
  event.preventDefault();
  board.classList.add("keys");
  board.focus({ preventScroll: true });
});

element("choice").append(...mazes.map(({ title }, index) => new Option(title, index)));
element("choice").addEventListener("change", (event) => show(Number(event.target.value)));
element("next").addEventListener("click", () => show(Number(element("choice").value) + 1));
element("undo").addEventListener("click", undo);
element("check").addEventListener("click", check);
element("hint").addEventListener("click", hint);
element("clear").addEventListener("click", () => change(() => { game.cells = [...game.given]; }));
show(0);

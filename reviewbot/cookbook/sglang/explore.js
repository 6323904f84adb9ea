// Renders a cookbook component in every state that its controls can reach, and collects the
// commands that it shows. Just enough of React for that: no DOM, no scheduling.

const MAX_STATES = 20000;
const MAX_RENDERS_TO_SETTLE = 10;
const SERVER = /sglang serve|launch_server|dynamo\.sglang/;
const HARDWARE_KEY = /^(hw|hardware|gpu|platform)/i;

let slots = [];
let dependencies = [];
let cursor = 0;
let effects = [];

function useState(initial) {
  const index = cursor++;
  if (!(index in slots)) slots[index] = typeof initial === "function" ? initial() : initial;
  const set = (next) => {
    slots[index] = typeof next === "function" ? next(slots[index]) : next;
  };
  return [slots[index], set];
}

function useEffect(effect, watched) {
  const index = cursor++;
  const before = dependencies[index];
  if (!watched || !before || watched.some((value, n) => !Object.is(value, before[n]))) {
    effects.push(effect);
  }
  dependencies[index] = watched;
}

const useMemo = (compute) => compute();
const useCallback = (callback) => callback;
const useRef = (current) => ({ current });
const React = { useState, useEffect, useMemo, useCallback, useRef, Fragment: "" };

function __element(tag, props, ...children) {
  return typeof tag === "function" ? tag({ ...props, children }) : { tag, props, children };
}

function __explore(component, props) {
  const keyOf = () =>
    JSON.stringify(slots, (_, value) => (value instanceof Set ? [...value].sort() : value));

  function settled() {
    for (let round = 0; round < MAX_RENDERS_TO_SETTLE; round++) {
      cursor = 0;
      effects = [];
      const tree = component(props);
      const before = keyOf();
      for (const effect of effects) {
        try {
          effect();
        } catch {
          // Most effects look for a browser, and none of those changes a command.
        }
      }
      if (keyOf() === before) return tree;
    }
    throw new Error("the component does not settle");
  }

  function collect(node, tag, found) {
    if (Array.isArray(node)) {
      for (const child of node) collect(child, tag, found);
    } else if (node && node.props) {
      if (tag.test(node.tag)) found.push(node);
      collect(node.children, tag, found);
    }
    return found;
  }

  function textOf(node) {
    if (Array.isArray(node)) return node.map(textOf).join("");
    if (node && node.props) return textOf(node.children);
    return typeof node === "string" || typeof node === "number" ? String(node) : "";
  }

  function actions({ tag, props, children }) {
    const event = (target) => ({ target, preventDefault() {}, stopPropagation() {} });
    if (props.disabled) return [];
    if (tag === "label" && props.onClick) return [() => props.onClick(event({}))];
    if (tag === "input" && props.onChange && /radio|checkbox/.test(props.type)) {
      return [() => props.onChange(event({ value: props.value, checked: !props.checked }))];
    }
    if (tag !== "select" || !props.onChange) return [];
    return collect(children, /^option$/, [])
      .filter((option) => !option.props.disabled)
      .map((option) => () => props.onChange(event({ value: String(option.props.value) })));
  }

  const shown = new Map();
  const selections = [];
  function record(command) {
    const selection = slots.find(
      (slot) => slot && typeof slot === "object" && Object.keys(slot).some((k) => HARDWARE_KEY.test(k)),
    );
    const choices = Object.entries(selection || {});
    const hardware = choices.filter(([key]) => HARDWARE_KEY.test(key)).map(([, v]) => v).join(" ");
    const others = choices.filter(([key]) => !HARDWARE_KEY.test(key));
    const key = `${hardware}\n${command}`;
    const checkpoint = command.match(/--model(?:-path)?[ =]["']?([^\s"']+)/)?.[1] ?? "";
    selections.push({ selection, hardware, checkpoint });
    if (!shown.has(key)) {
      shown.set(key, { command, hardware, selection: others.map((c) => c.join("=")).join(", ") });
    }
  }

  const queue = [[[], []]];
  const seen = new Set();
  const visited = new Set();
  for (let next = 0; next < queue.length; next++) {
    [slots, dependencies] = queue[next];
    let controls;
    try {
      controls = collect(settled(), /^(pre|label|input|select)$/, []);
    } catch (error) {
      // Some pages throw for a few odd selections; one that cannot start shows nothing at all.
      if (next === 0 || error instanceof InternalError) throw error;
      continue;
    }
    if (visited.has(keyOf())) continue;
    visited.add(keyOf());
    if (visited.size > MAX_STATES) throw new Error(`more than ${MAX_STATES} selections, the limit`);
    const commands = controls.filter((node) => node.tag === "pre").map(textOf);
    commands.filter((command) => SERVER.test(command)).forEach(record);
    const state = slots;
    for (const act of controls.flatMap(actions)) {
      slots = state.slice();
      try {
        act();
      } catch (error) {
        if (error instanceof InternalError) throw error;
      }
      const key = keyOf();
      if (!seen.has(key)) queue.push([slots, dependencies.slice()]);
      seen.add(key);
    }
  }
  return { shown: [...shown.values()], selections };
}

// The keys of a config, and of its cells, that hold flags or variables.
function __keysWithSettings(config) {
  const entries = [config ?? {}, ...(config?.cells ?? [])].flatMap(Object.entries);
  const holds = (value) => /["'`](--\w|[A-Z][A-Z0-9_]+=)/.test(written(value));
  const written = (value) =>
    JSON.stringify(value, (_, inner) => (typeof inner === "function" ? String(inner) : inner));
  const own = entries.filter(([key]) => key !== "playgroundFeatures");
  return [...new Set(own.filter(([, value]) => holds(value)).map(([key]) => key))];
}

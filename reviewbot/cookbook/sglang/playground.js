// What a config's Playground offers over the selections that its deployment panel can reach.

const OFFERED_KEY = /^(?!strip)\w*(flags?|env)$|^command$/i;
// Knobs of the Playground itself, on which its other cards may depend.
const OWN_KNOBS = ["off", "prefill", "decode"].flatMap((pdMode) =>
  [false, true].map((dpAttnOn) => ({ pdMode, dpAttnOn })),
);

function __offers({ playgroundFeatures: features, placeholders = {} }, selections) {
  if (!features) return [];

  const meets = (base, rule) =>
    typeof rule === "function"
      ? rule(base)
      : rule === true ||
        (Object.keys(rule).length > 0 &&
          Object.entries(rule).every(([key, values]) => values.includes?.(base[key])));

  const isShown = (node, base, picks) =>
    (typeof node.showWhen !== "function" || node.showWhen(base, picks, {})) &&
    (!node.when || meets(base, node.when)) &&
    (!node.requiresHw || node.requiresHw.includes(base.hw)) &&
    !node.excludesHw?.includes(base.hw) &&
    ![node.hide, node.disable, node.disabled].flat().some((r) => r && meets(base, r.when || r));

  // Each offer with the nodes above it, all of which must be shown.
  const found = [];
  function walk(node, key, above, isSelect) {
    if (Array.isArray(node)) {
      for (const item of node) walk(item, key, above, isSelect);
    } else if (typeof node === "string" || typeof node === "function") {
      if (OFFERED_KEY.test(key)) found.push({ above, value: node });
    } else if (node && typeof node === "object") {
      const path = [...above, node];
      if (!isSelect) {
        const names = node.id ? [String(node.id), `${key}=${node.id}`] : above.length ? [] : [key];
        found.push({ above: path, value: names });
      }
      for (const [name, value] of Object.entries(node)) {
        if (!/^(hide|disabled?|when|routerOverrides)$/.test(name)) {
          walk(value, name, name === "router" ? [...path, ownRouter(node)] : path, isSelect);
        }
      }
      for (const override of node.routerOverrides || []) {
        const gate = { showWhen: (base) => overrideFor(node, base) === override };
        walk(override, "router", [...path, gate], true);
      }
    }
  }
  const overrideFor = (card, base) => card.routerOverrides?.find((one) => meets(base, one.when));
  const ownRouter = (card) => ({ showWhen: (base) => !overrideFor(card, base) });
  for (const [axis, card] of Object.entries(features)) walk(card, axis, [], axis === "flagSelects");

  // A row may depend on what is picked in another.
  const pickings = [
    {},
    ...(features.flagSelects || []).flatMap((row) =>
      (row.options || []).map((option) => ({ [row.id]: option.id })),
    ),
  ];

  const places = new Map();
  for (const { selection, hardware, checkpoint } of selections) {
    const key = `${hardware} ${checkpoint}`;
    if (!places.has(key)) places.set(key, { hardware, checkpoint, bases: new Map() });
    for (const knobs of OWN_KNOBS) {
      const base = { ...knobs, ...selection };
      places.get(key).bases.set(JSON.stringify(base), base);
    }
  }

  function textsOf({ above, value }, bases) {
    const isComputed = typeof value === "function";
    const hasSiblings = isComputed || above.some((node) => node.showWhen?.length > 1);
    const texts = new Set();
    for (const base of bases) {
      for (const picks of hasSiblings ? pickings : [{}]) {
        try {
          if (!above.every((node) => isShown(node, base, picks))) continue;
          if (!isComputed) return [value].flat();
          for (const text of value(picks, base) || []) texts.add(text);
        } catch (error) {
          if (error instanceof InternalError) throw error;
        }
      }
    }
    return [...texts].filter((text) => typeof text === "string");
  }

  const filled = (text) =>
    text.replace(/\{\{(\w+)\}\}/g, (whole, name) => placeholders[name]?.default ?? whole);

  return [...places.values()].flatMap(({ hardware, checkpoint, bases }) =>
    found
      .flatMap((offer) => textsOf(offer, bases.values()))
      .map((text) => ({ text: filled(text), hardware, checkpoint })),
  );
}

'use strict';

/** The `parents` or `children` of a node or column, and theirs, nearest first. */
function relatives(focus, side, depth = Infinity) {
  const found = new Set([focus]);
  for (let front = [focus], step = 0; front.length > 0 && step < depth; step++) {
    front = front.flatMap(item => item[side]).filter(item => !found.has(item) && found.add(item));
  }
  return [...found].slice(1);
}

/** At most `most` items around the focus, of which neither side crowds the other out. `leftOut` counts those that found no room. */
function neighbourhood(focus, {up, down, most}) {
  const [above, below] = [relatives(focus, 'parents', up), relatives(focus, 'children', down)];
  const upper = above.slice(0, Math.max(most / 2, most - 1 - below.length));
  const items = [...new Set([focus, ...upper, ...below])].slice(0, most);
  return {items, leftOut: new Set([focus, ...above, ...below]).size - items.length};
}

/** All that lies above and below, in text. */
const relativeLists = (focus, link) => [
  Parts.folded('All upstream', relatives(focus, 'parents'), link),
  Parts.folded('All downstream', relatives(focus, 'children'), link),
];

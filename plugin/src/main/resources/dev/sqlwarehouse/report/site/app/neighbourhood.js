'use strict';

/**
 * The ancestors and descendants of a node or column, nearest first and at most `most` of them.
 * `leftOut` counts those within the depths that found no room.
 */
function neighbourhood(focus, {up, down, most}) {
  const found = new Set([focus]);
  const fronts = {parents: [focus], children: [focus]};
  const depths = {parents: up, children: down};
  for (let depth = 1; fronts.parents.length + fronts.children.length > 0; depth++) {
    for (const side of ['parents', 'children']) {
      const next = depth > depths[side] ? [] : fronts[side].flatMap(item => item[side]);
      fronts[side] = next.filter(item => !found.has(item) && found.add(item));
    }
  }
  return {items: [...found].slice(0, most), leftOut: Math.max(0, found.size - most)};
}
